//! Makes a class file's constants into ones that cafebabe reads.

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const DYNAMIC: u8 = 17;

/// `class` with each dynamic constant turned into an integer, which takes the same room.
///
/// Since Java 21 a `switch` may hand one to its bootstrap method, where cafebabe rejects it. No
/// check asks for its value.
pub fn without_dynamic_constants(class: &[u8]) -> Option<Vec<u8>> {
    let number_at = |at: usize| Some(u16::from_be_bytes(*class.get(at..)?.first_chunk()?));
    let mut plain = class.to_vec();
    let count = usize::from(number_at(8)?);
    let (mut index, mut at) = (1, 10);
    while index < count {
        let tag = *class.get(at)?;
        if tag == DYNAMIC {
            plain[at] = INTEGER;
        }
        // The table is in section 4.4 of the JVM specification.
        let (slots, size) = match tag {
            UTF8 => (1, 2 + usize::from(number_at(at + 1)?)),
            7 | 8 | 16 | 19 | 20 => (1, 2),
            15 => (1, 3),
            3 | 4 | 9..=12 | 17 | 18 => (1, 4),
            5 | 6 => (2, 8),
            _ => return None,
        };
        index += slots;
        at += 1 + size;
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tag_of_a_dynamic_constant_changes() {
        let class = |tag: u8| {
            let header = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 65, 0, 5];
            let (text, long) = ([UTF8, 0, 1, 17], [5, 17, 17, 17, 17, 17, 17, 17, 17]);
            [&header[..], &text, &long, &[tag, 0, 17, 0, 17], &[17]].concat()
        };
        assert_eq!(
            without_dynamic_constants(&class(DYNAMIC)),
            Some(class(INTEGER))
        );
        assert_eq!(without_dynamic_constants(&class(DYNAMIC)[..12]), None);
    }
}
