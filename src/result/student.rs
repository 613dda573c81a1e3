//! Who handed a submission in, and what else they may be called.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::Platform;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// The id that the LMS's gradebook knows them by.
    pub lms_id: Option<String>,
    pub late: bool,
    /// Whose `lms_id` it is.
    #[serde(default, skip_serializing_if = "Platform::is_plain")]
    pub platform: Platform,
}

impl Student {
    pub fn named(name: &str) -> Self {
        Self {
            id: name.to_owned(),
            name: name.to_owned(),
            ..Self::default()
        }
    }
}

/// Finds a student by an id from before their name changed. Such an id is a name, `_`, and the
/// platform's number, and only the number lasts.
#[derive(Default, Clone)]
pub struct Aliases {
    ids: HashSet<String>,
    by_number: HashMap<String, String>,
}

impl Aliases {
    pub fn of<'a>(class: impl IntoIterator<Item = &'a Student>) -> Self {
        let mut aliases = Self::default();
        for student in class {
            aliases.ids.insert(student.id.clone());
            if let Some(number) = &student.lms_id
                && student.id.ends_with(&format!("_{number}"))
            {
                aliases.by_number.insert(number.clone(), student.id.clone());
            }
        }
        aliases
    }

    /// Today's id of whoever `id` means, or else `id`.
    pub fn current<'a>(&'a self, id: &'a str) -> &'a str {
        let renamed = id
            .rsplit_once('_')
            .and_then(|(_, number)| self.by_number.get(number));
        match renamed {
            Some(current) if !self.ids.contains(id) => current,
            _ => id,
        }
    }
}
