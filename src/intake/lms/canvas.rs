//! Canvas's names: `name[_LATE]_user_attachment_file`. It gives only files, never folders.

use itertools::Itertools;

use super::owner::claims_by;
use super::{Listed, Owner, Owners};
use crate::intake::container::archive_stem;
use crate::intake::project::without_copy_suffix;
use crate::result::Platform;
use crate::text::pattern;

pub fn parse(name: &str) -> Option<Owner> {
    // A name may end in digits and a file may begin with them. Ids are long, which settles most.
    let forms = [
        pattern!(r"^(LATE_)?(anon)_(LATE_)?([A-Za-z0-9]{5})_(?:(\d+)_)?(.+)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d{3,})_(\d{4,})_(.+)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d+)_()((?:text|link)\.html)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d+)_(\d{4,})_(.+)$"),
        pattern!(r"^(LATE_)?(.+?)_(LATE_)?(\d+)_(\d+)[_.](.+)$"),
    ];
    // A student's name is in lower case, so a LATE in it shows that the ids come earlier.
    let mut readings = forms.iter().filter_map(|form| form.captures(name));
    let parts = readings.find(|parts| !parts[2].contains("_LATE"))?;
    // Older Canvas numbered a second upload before its last extension alone.
    let file = pattern!(r"(?i)\.tar(-\d+)(\.\w+)$").replace(&parts[6], "$1.tar$2");
    let mut claim = Owner::numbered(Platform::Canvas, &parts[2], &parts[4], &file);
    claim.student.late = parts.get(1).or(parts.get(3)).is_some();
    claim.upload = parts
        .get(5)
        .and_then(|it| it.as_str().parse().ok())
        .unwrap_or(0);
    // An anonymous id is nobody's in the gradebook, even if it happens to be all digits.
    if &parts[2] == "anon" && parts[4].len() == 5 {
        claim.student.lms_id = None;
    }
    Some(claim)
}

pub fn claims(names: &Listed<'_>) -> Owners {
    claims_by(names, |name| {
        parse(name).filter(|_| !names[name].in_folder())
    })
}

/// How many of `names` are Canvas's. None are if they look more like archives that students named,
/// with a date or a course number in them.
pub fn evidence(names: &Listed<'_>) -> usize {
    let claims = claims(names);
    let mut others = 0;
    for (&name, entry) in names {
        if !claims.contains_key(name) && (entry.in_folder() || archive_stem(name).is_some()) {
            others += 1;
        }
    }
    let all = || claims.values().flatten();
    let archives = || all().filter(|claim| archive_stem(&claim.file).is_some());
    let shared_attachment = !archives()
        .map(|it| (&it.student.id, it.upload))
        .all_unique();
    let one_user = all().map(|it| it.student.id.rsplit('_').next()).all_equal();
    let one_work = archives()
        .map(|it| (&it.student.name, without_copy_suffix(&it.file)))
        .all_equal();
    if others > claims.len() || shared_attachment || (one_user && !one_work) {
        return 0;
    }
    claims.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_student_the_late_flag_and_the_file() {
        for (name, read) in [
            (
                "doe_LATE_3143_207797_Stack-1.java",
                "doe_3143 true Stack-1.java",
            ),
            (
                "de_la_cruz2_77_207797_p3-1.tar.gz",
                "de_la_cruz2_77 false p3-1.tar.gz",
            ),
            (
                "student_2_3143_207797_10_25_p3.zip",
                "student_2_3143 false 10_25_p3.zip",
            ),
            (
                "müllerjörg_9_10_Stack.java",
                "müllerjörg_9 false Stack.java",
            ),
            (
                "doe_3142_207711_p3_LATE_10_25_a.zip",
                "doe_3142 false p3_LATE_10_25_a.zip",
            ),
            (
                "doe_9_10_p3_LATE_10_25_a.zip",
                "doe_9 false p3_LATE_10_25_a.zip",
            ),
            (
                "doe_LATE_9_10_p3_2026_1105_a.zip",
                "doe_9 true p3_2026_1105_a.zip",
            ),
            (
                "LATE_anon_3143_207797_Stack.java",
                "anon_3143 true Stack.java",
            ),
            (
                "LATE_anon_Qw7Rt_207711_1_2_a.zip",
                "anon_Qw7Rt true 1_2_a.zip",
            ),
            ("doe_9_10_p3.tar-1.gz", "doe_9 false p3-1.tar.gz"),
            ("anon_aB3xZ_text.html", "anon_aB3xZ false text.html"),
            ("doe_LATE_3142_text.html", "doe_3142 true text.html"),
            ("student_2_3143_link.html", "student_2_3143 false link.html"),
            ("doe_3143_207797_text.html", "doe_3143 false text.html"),
        ] {
            let Owner { student, file, .. } = parse(name).unwrap();
            assert_eq!(format!("{} {} {file}", student.id, student.late), read);
        }
        assert!(parse("syllabus.pdf").is_none());
    }

    #[test]
    fn an_anonymous_id_is_not_a_users() {
        assert_eq!(
            parse("anon_31415_207711_p3.zip").unwrap().student.lms_id,
            None
        );
    }
}
