//! Reads a student, and the name of their file, out of the names that Canvas, Moodle and Blackboard
//! give.

use crate::result::Student;
use crate::text::pattern;

/// What the top-level name of an entry in a download says.
#[derive(Debug, PartialEq)]
pub struct Claim {
    pub student: Student,
    /// The student's own name for the file; empty for a folder of theirs, or a receipt.
    pub file: String,
    /// Blackboard's time of the attempt. Only the last counts.
    pub attempt: String,
    /// Canvas's number for the upload. A later one replaces an earlier of the same name.
    pub upload: u64,
}

fn claim(id: String, name: &str, lms_id: &str, late: bool, file: &str) -> Claim {
    let student = Student {
        id,
        name: name.to_owned(),
        lms_id: Some(lms_id.to_owned()),
        late,
    };
    Claim {
        student,
        file: file.to_owned(),
        attempt: String::new(),
        upload: 0,
    }
}

pub fn recognise(name: &str, is_folder: bool) -> Option<Claim> {
    let moodle = pattern!(r"^(.+?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_(.*))?$");
    if let Some(parts) = moodle.captures(name) {
        let file = parts.get(3).map_or("", |file| file.as_str());
        return Some(claim(
            format!("{}_{}", &parts[1], &parts[2]),
            &parts[1],
            &parts[2],
            false,
            file,
        ));
    }
    let blackboard = pattern!(r"^(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$");
    if let Some(parts) = blackboard.captures(name) {
        // The title and the user are still joined: only the whole class shows where the title ends.
        let file = parts.get(3).map_or("", |file| file.as_str());
        return Some(Claim {
            attempt: parts[2].to_owned(),
            ..claim(parts[1].to_owned(), &parts[1], "", false, file)
        });
    }
    // Canvas gives only files.
    if is_folder {
        return None;
    }
    // A name may end in digits and a file may begin with them. An attachment's id is long, which
    // settles most.
    let canvas = [
        pattern!(r"^(LATE_)?(.+?)_(LATE_)(\d+)_(\d+)_(.+)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d{3,})_(\d{4,})_(.+)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d+)_(\d+|text|link)[_.](.+)$"),
    ];
    let parts = canvas.iter().find_map(|form| form.captures(name))?;
    let late = parts.get(1).or(parts.get(3)).is_some();
    let found = claim(
        format!("{}_{}", &parts[2], &parts[4]),
        &parts[2],
        &parts[4],
        late,
        &parts[6],
    );
    Some(Claim {
        upload: parts[5].parse().unwrap_or(0),
        ..found
    })
}

/// Takes the assignment's title, which all of Blackboard's names begin with, off each student's.
pub fn drop_title(mut claims: Vec<&mut Claim>) {
    claims.retain(|claim| !claim.attempt.is_empty());
    let Some(first) = claims.first().map(|claim| claim.student.id.clone()) else {
        return;
    };
    let titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let title = titles.into_iter().find(|title| {
        claims
            .iter()
            .all(|claim| claim.student.id.starts_with(title))
    });
    for claim in claims {
        let user = &claim.student.id[title.map_or(0, str::len)..];
        claim.student = Student {
            lms_id: Some(user.to_owned()),
            ..Student::named(user)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platforms_names_are_read() {
        let names = [
            (
                "doejane_LATE_3143_207797_Stack-1.java",
                "doejane_3143",
                true,
                "Stack-1.java",
            ),
            (
                "de_la_cruz2_77_207797_p3-1.tar.gz",
                "de_la_cruz2_77",
                false,
                "p3-1.tar.gz",
            ),
            (
                "student_2_3143_207797_10_25_p3.zip",
                "student_2_3143",
                false,
                "10_25_p3.zip",
            ),
            (
                "müllerjörg_9_10_Stack.java",
                "müllerjörg_9",
                false,
                "Stack.java",
            ),
            (
                "LATE_anon_3143_207797_Stack.java",
                "anon_3143",
                true,
                "Stack.java",
            ),
            (
                "Student One_41_assignsubmission_file_",
                "Student One_41",
                false,
                "",
            ),
            (
                "Student One_41_assignsubmission_file_p3_1_2_x.zip",
                "Student One_41",
                false,
                "p3_1_2_x.zip",
            ),
        ];
        for (name, id, late, file) in names {
            let claim = recognise(name, false).unwrap();
            assert_eq!(
                (
                    claim.student.id.as_str(),
                    claim.student.late,
                    claim.file.as_str()
                ),
                (id, late, file),
                "{name}"
            );
        }
        assert_eq!(recognise("syllabus.pdf", false), None);
    }
}
