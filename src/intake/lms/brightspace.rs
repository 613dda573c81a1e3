//! Brightspace's names: `10001-555 - Full Name - Oct 5, 2026 914 PM`, as a folder or before a
//! file's name.

use jiff::civil::DateTime;

use super::{Claim, Claims, Names, claims_by};
use crate::result::Platform;
use crate::result::moment::Moment;
use crate::text::pattern;

pub fn parse(name: &str) -> Option<Claim> {
    let form = pattern!(concat!(
        r"^(\d+)-\d+ - (.+?) - ",
        r"([A-Z][a-z]{2})[a-z]* (\d\d?, \d{4}) (\d\d?)(\d\d)[ \u202f]([AP]M)(?: - (.+))?$"
    ));
    let parts = form.captures(name)?;
    let (month, day, hour, minute, half) = (&parts[3], &parts[4], &parts[5], &parts[6], &parts[7]);
    let time = format!("{month} {day} {hour}:{minute} {half}");
    let file = parts.get(8).map_or("", |file| file.as_str());
    Some(Claim {
        handed_in: Some(Moment::local(
            DateTime::strptime("%b %d, %Y %I:%M %p", time).ok()?,
        )),
        ..Claim::numbered(Platform::Brightspace, &parts[2], &parts[1], file)
    })
}

pub fn claims(names: &Names<'_>) -> Claims {
    let mut claims = claims_by(names, parse);
    claims.insert("index.html".to_owned(), Vec::new());
    claims
}
