//! One marker's sitting: the class as it stands on the disk, and how far each submission has got.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::{Share, colour};
use crate::result::{Grade, Review, Topic, Warning};
use crate::settlement::{Settlement, roll};
use crate::store::ledger::checksum;
use crate::store::logbook::{Change, Logbook};
use crate::store::{Folder, MARKS};
use crate::text::count;

/// How far the reports have followed the marks.
#[derive(Clone, Default)]
pub struct Publication(Arc<Mutex<Published>>);

#[derive(Default)]
struct Published {
    /// The number of the last change that they hold.
    change: u64,
    error: Option<String>,
    warnings: Vec<Warning>,
}

impl Publication {
    fn lock(&self) -> MutexGuard<'_, Published> {
        self.0.lock().expect("nothing panics with the lock held")
    }

    pub fn finish(&self, change: u64, outcome: Result<Vec<Warning>>) {
        let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        let warnings = outcome.unwrap_or_default();
        *self.lock() = Published {
            change,
            error,
            warnings,
        };
    }

    pub fn outcome(&self) -> Result<Vec<Warning>> {
        let published = self.lock();
        match &published.error {
            Some(error) => {
                bail!("your marks are saved, but the reports could not be written: {error}")
            }
            None => Ok(published.warnings.clone()),
        }
    }
}

/// A submission that is this marker's to mark.
pub struct Task {
    /// In the settlement's entries.
    pub place: usize,
    /// What addresses call it. It gives no name away, and outlasts a change in the class.
    pub key: String,
    pub is_marked: bool,
    /// An ungraded submission has nothing to mark, and is no part of the progress.
    pub is_graded: bool,
    pub assignment: Option<String>,
    pub reviews: Vec<Review>,
}

/// The size and the time of each file that another program may change meanwhile.
type Stamps = Vec<Option<(u64, SystemTime)>>;

pub struct Sitting {
    results: PathBuf,
    pub marker: String,
    part: Share,
    pub class: Settlement,
    pub tasks: Vec<Task>,
    pub colours: colour::Colours,
    pub hides_names: bool,
    /// What the next page says of the last action, and whether that failed.
    pub notice: Option<(String, bool)>,
    pub has_quit: bool,
    stamps: Stamps,
    changes: u64,
    publication: Publication,
    wake: Sender<u64>,
}

impl Sitting {
    pub fn open(
        results: &Path,
        marker: String,
        part: Share,
        publication: Publication,
        wake: Sender<u64>,
    ) -> Result<Self> {
        let mut session = Self {
            class: Settlement::reopen(Folder::open(results)?)?,
            results: results.to_owned(),
            marker,
            part,
            tasks: Vec::new(),
            colours: colour::Colours::default(),
            hides_names: false,
            notice: None,
            has_quit: false,
            stamps: Stamps::new(),
            changes: 0,
            publication,
            wake,
        };
        session.take_stock()?;
        Ok(session)
    }

    fn stamps(&self) -> Stamps {
        let mut paths = Logbook::files(&self.results);
        paths.push(self.results.join(MARKS));
        paths.extend(self.class.folder.as_ref().map(|it| it.private(roll::FILE)));
        let stamp = |path: &PathBuf| {
            let about = fs::metadata(path).ok()?;
            Some((about.len(), about.modified().ok()?))
        };
        paths.iter().map(stamp).collect()
    }

    /// Takes in a regrade, an edit of marks.csv or another marker's work, if there has been one.
    pub fn refresh(&mut self) -> Result<()> {
        if self.stamps() != self.stamps {
            self.class = Settlement::reopen(Folder::open(&self.results)?)?;
            self.take_stock()?;
        }
        Ok(())
    }

    fn take_stock(&mut self) -> Result<()> {
        let stamps = self.stamps();
        let leads = &self.class.leads;
        // Pairs are left out last, so that a new one moves nobody else to another marker.
        let places = (self.part.index - 1..leads.len()).step_by(self.part.of);
        let own = places.filter(|&place| leads[place] == place);
        self.tasks = own.map(|place| self.task(place)).collect::<Result<_>>()?;
        self.stamps = stamps;
        self.publish();
        Ok(())
    }

    fn task(&self, place: usize) -> Result<Task> {
        let grade = self.class.grade(place)?;
        Ok(Task {
            place,
            key: checksum(grade.student.id.as_bytes())[..16].to_owned(),
            is_marked: grade.unmarked.is_empty() && grade.review.is_empty(),
            is_graded: grade.score.is_some(),
            assignment: grade.assignment,
            reviews: grade.review,
        })
    }

    fn publish(&mut self) {
        self.changes += 1;
        // The writer of the reports ends only once this session has.
        let _ = self.wake.send(self.changes);
    }

    /// The warnings of the last reports. The page shows what is unfinished in its own way.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.publication.lock().warnings.clone();
        warnings.retain(|it| it.topic != Topic::Unfinished);
        warnings
    }

    /// What to tell the marker of the reports, unless they are up to date and drew no warning.
    pub fn reports(&self) -> Option<String> {
        let warnings = self.warnings().len();
        let published = self.publication.lock();
        match &published.error {
            Some(error) => Some(format!("The reports could not be written: {error}")),
            None if published.change < self.changes => Some("writing reports…".to_owned()),
            None => (warnings > 0).then(|| format!("{}: press r", count(warnings, "warning"))),
        }
    }

    pub fn index_of(&self, key: &str) -> Result<usize> {
        let index = self.tasks.iter().position(|task| task.key == key);
        index.context("that submission is no longer in your part of the class")
    }

    pub fn grade(&self, index: usize) -> Result<Grade> {
        self.class.grade(self.tasks[index].place)
    }

    /// The first after the task at `index`, going round, that is not yet marked.
    pub fn next_unmarked(&self, index: Option<usize>) -> Option<usize> {
        let first = index.map_or(0, |index| index + 1);
        let mut order = (first..self.tasks.len()).chain(0..first);
        order.find(|&it| !self.tasks[it].is_marked)
    }

    /// Puts `changes` on the disk as one step, which one undo takes back.
    pub fn save(&mut self, changes: Vec<Change>) -> Result<()> {
        let logbook = &mut self.class.staff.logbook;
        let is_undo = changes == [Change::Undo];
        let touched = if is_undo {
            logbook.latest(&self.marker).unwrap_or_default()
        } else {
            &changes
        };
        let touched: Vec<Option<String>> = touched
            .iter()
            .map(|it| it.student().map(str::to_owned))
            .collect();
        logbook.append(&self.results, &self.marker, changes)?;
        self.stamps = self.stamps();
        self.publish();
        for index in 0..self.tasks.len() {
            let (place, task) = (self.tasks[index].place, &self.tasks[index]);
            let id = &self.class.entries[place].student.id;
            // A comment's new points may start or end a conflict for anyone who has been marked.
            let is_concerned = |it: &Option<String>| match it {
                Some(student) => student == id,
                None => task.is_marked || !task.reviews.is_empty() || is_undo,
            };
            if touched.iter().any(is_concerned) {
                self.tasks[index] = self.task(place)?;
            }
        }
        Ok(())
    }
}
