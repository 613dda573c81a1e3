//! The kit's pages: how to start, this version's rules, and a README for pairs to fill in.

use anyhow::Result;
use itertools::Itertools;
use mazegrade::Direction::{East, North, South, West};
use mazegrade::search::Marking;
use minijinja::Environment;
use minijinja::value::Serde;

use super::given::{has_our_library, provided};
use crate::course::Suite;
use crate::course::assignment::{Accept, Layout, PathForm, Search};
use crate::kinds::mazes::diagnosing::mistakes::spell;
use crate::result::Group;

const PAGES: [(&str, &str); 3] = [
    ("README.md", include_str!("readme.md")),
    ("RULES.md", include_str!("rules.md")),
    ("README-pair.txt", include_str!("pair.txt")),
];

/// Each page's name and text.
pub fn pages(suite: &Suite) -> Result<Vec<(String, String)>> {
    let (assignment, rubric) = (&suite.assignment, &suite.rubric);
    let (order, onward, marks_on_adding) = match &assignment.search {
        Search::Agenda(rules) => (rules.order, Vec::new(), rules.marking == Marking::OnAdding),
        Search::Backtracking(rules) => {
            let after = |went| format!("{}: {}", spell(&[went]), spell(rules.order(Some(went))));
            (
                rules.from_start,
                [North, West, South, East].map(after).to_vec(),
                false,
            )
        }
    };
    let mut hand_in = Vec::new();
    for id in assignment.checks(&[]) {
        if id.group == Group::FILES && !rubric.drops(&id) && !id.name.contains('-') {
            let extension = if id.name.contains('.') { "" } else { ".java" };
            hand_in.push(id.name + extension);
        }
    }
    let groups = assignment.groups.iter().map(|it| it.kind);
    let points = groups.map(|it| (it.to_string(), rubric.group_points(it)));
    let manual = rubric
        .manual
        .iter()
        .map(|(name, it)| (name.clone(), it.points));
    let points = points.chain(manual).filter(|it| it.1 > 0.0);
    let points = points.map(|(name, points)| (name, points.to_string()));
    let [sample, _] = assignment.probes();
    let (dialect, mode) = (&assignment.dialect, assignment.modes()[0]);
    let facts = serde_json::json!({
        "name": assignment.name,
        "backtracks": assignment.layout == Layout::Classes,
        "has_jar": has_our_library(suite),
        "uses_ant": assignment.layout == Layout::Project && !rubric.drops_group(Group::ANT),
        "provided": provided(suite).map(|it| it.0).collect_vec(),
        "main": assignment.main,
        "driver": assignment.main.as_deref().unwrap_or("MazeSolverDriver"),
        "opaque": assignment.opaque,
        "wall": dialect.wall,
        "open": dialect.open,
        "start": dialect.start,
        "goal": dialect.goal,
        "path": dialect.path,
        "dead_end": dialect.dead_end,
        "separator": dialect.separator,
        "open_edges": assignment.open_edges,
        "order": spell(&order),
        "onward": onward,
        "marks_on_adding": marks_on_adding,
        "accepts_any": assignment.accept == Accept::Any,
        "accepts_shortest": assignment.accept == Accept::Shortest,
        "agendas": assignment.agenda_words,
        "agenda": assignment.agenda_word(mode),
        "lists_path": assignment.path_form == PathForm::List,
        "echo": assignment.echo,
        "no_path": assignment.words.no_path,
        "other_words": assignment.words.other,
        "names": assignment.names.changed().collect_vec(),
        "hand_in": hand_in,
        "points": points.collect_vec(),
        "sample": assignment.maze_file(&sample, ""),
        "answer": assignment.expected(&sample, mode),
    });
    let mut environment = Environment::new();
    environment.set_syntax(
        minijinja::syntax::SyntaxConfig::builder()
            .trim_blocks(true)
            .keep_trailing_newline(true)
            .build()?,
    );
    let mut pages = Vec::new();
    for (name, template) in PAGES {
        pages.push((
            name.to_owned(),
            environment.render_str(template, Serde(&facts))?,
        ));
    }
    Ok(pages)
}
