//! Classes that look real: several styles, and a bug in one program of three.

use serde::Deserialize;

use crate::rig::{Rig, files_in, project};

#[derive(Deserialize)]
pub struct Styles {
    /// Where the programs are, from the project's root.
    #[serde(skip)]
    folder: &'static str,
    pub style: Vec<Style>,
    bug: Vec<Bug>,
}

#[derive(Deserialize)]
pub struct Style {
    name: String,
    #[serde(default)]
    pub main: String,
    /// Where its build file puts the classes, if it has one.
    #[serde(default)]
    pub classes: String,
}

#[derive(Deserialize)]
struct Bug {
    style: String,
    file: String,
    from: String,
    to: String,
}

/// One of the manual's example courses.
pub struct Example {
    folder: &'static str,
    file: &'static str,
    /// Each is a text of `file`, and what replaces that.
    bugs: [(&'static str, &'static str); 5],
}

pub const SEARCH_TREE: Example = Example {
    folder: "docs/example/search-tree",
    file: "SearchTree.java",
    bugs: [
        ("at.key) > 0", "at.key) >= 0"),
        ("return size;", "return keys().size();"),
        ("at = at.left;", "at = at.right;"),
        ("throw new NoSuchElementException();", "return null;"),
        ("size++;", ""),
    ],
};

pub const CHECKOUT: Example = Example {
    folder: "docs/example/checkout",
    file: "Checkout.java",
    bugs: [
        ("total >= 10", "total > 10"),
        ("total += ", "total = "),
        ("left > 0", "left > 1"),
        ("receipt.println(item + ", "receipt.println(total + "),
        ("int left = in.nextInt()", "int left = in.nextInt() + 1"),
    ],
};

pub fn has_a_bug(student: usize) -> bool {
    student % 3 == 2
}

/// Makes each source in `folder` unlike any other student's.
fn sign(rig: &Rig, folder: &str, student: usize) {
    for (name, mut bytes) in files_in(&rig.path(folder))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".java"))
    {
        bytes.extend(format!("// Student {student}\n").bytes());
        rig.write(&format!("{folder}/{name}"), bytes);
    }
}

impl Styles {
    pub fn read(folder: &'static str) -> Self {
        let text = std::fs::read_to_string(project(folder).join("bugs.toml")).unwrap();
        Self {
            folder,
            ..toml::from_str(&text).unwrap()
        }
    }

    pub fn of(&self, student: usize) -> &Style {
        &self.style[student % self.style.len()]
    }

    /// Writes submissions in the folder `class`.
    pub fn write_class(&self, rig: &Rig, class: &str, students: usize, with_bugs: bool) {
        for student in 0..students {
            let folder = format!("{class}/student{student:04}");
            let style = &self.of(student).name;
            rig.put(&folder, files_in(&project(self.folder).join(style)));
            let bugs: Vec<&Bug> = self.bug.iter().filter(|bug| bug.style == *style).collect();
            if with_bugs && has_a_bug(student) {
                let bug = bugs[student / (3 * self.style.len()) % bugs.len()];
                rig.edit(&format!("{folder}/{}", bug.file), &bug.from, &bug.to);
            }
            sign(rig, &folder, student);
        }
    }
}

impl Example {
    /// Blesses it as `course`, and writes submissions to it in `class`.
    pub fn write_class(&self, rig: &Rig, students: usize) {
        rig.put("course", files_in(&project(self.folder)));
        rig.run("course --bless", 0);
        for student in 0..students {
            let folder = format!("class/student{student:04}");
            rig.put(&folder, files_in(&rig.path("course/model")));
            if has_a_bug(student) {
                let (from, to) = self.bugs[student / 3 % self.bugs.len()];
                rig.edit(&format!("{folder}/{}", self.file), from, to);
            }
            sign(rig, &folder, student);
        }
    }
}
