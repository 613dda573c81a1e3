//! The bytes that pass between mazegrade and its own Java.
//!
//! A *piece* is a length, in four big-endian bytes, and then that many bytes. Our Java sends each
//! reply or record as one piece, whose content is a piece for each field.

use crate::result::observation::Record;

/// A request to our Java, which is a series of lists of fields.
#[derive(Default)]
pub struct Message {
    bytes: Vec<u8>,
}

impl Message {
    /// Adds a list: the number of its fields, and then each field as a piece.
    pub fn with(mut self, fields: &[impl AsRef<[u8]>]) -> Self {
        self.put_length(fields.len());
        for field in fields {
            self.put_length(field.as_ref().len());
            self.bytes.extend(field.as_ref());
        }
        self
    }

    fn put_length(&mut self, length: usize) {
        let length = u32::try_from(length).expect("no file that is read has four gigabytes");
        self.bytes.extend(length.to_be_bytes());
    }

    /// The message as it is sent.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The first piece of `bytes` and what follows it, unless that piece is not yet whole.
pub fn split_piece(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk::<4>()?;
    rest.split_at_checked(u32::from_be_bytes(*length) as usize)
}

/// The fields of a reply, unless it is malformed.
pub fn fields(mut reply: &[u8]) -> Option<Vec<&[u8]>> {
    let mut fields = Vec::new();
    while !reply.is_empty() {
        let (field, rest) = split_piece(reply)?;
        fields.push(field);
        reply = rest;
    }
    Some(fields)
}

/// The fields of a reply as text. A malformed reply has no fields.
pub fn record(reply: &[u8]) -> Record {
    let fields = fields(reply).unwrap_or_default().into_iter();
    Record {
        fields: fields
            .map(|field| String::from_utf8_lossy(field).into_owned())
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_in_a_field_can_end_it_or_begin_another() {
        let texts = ["pass\0\0\0\x03end", "", "a\tb\nc"];
        let message = Message::default().with(&texts);
        assert_eq!(record(&message.bytes()[4..]).fields[..], texts);
    }

    #[test]
    fn a_piece_that_has_only_partly_come_is_left_waiting() {
        assert_eq!(split_piece(b"\0\0\0\x03ab"), None);
        assert_eq!(fields(b"\0\0\0\x01a\0"), None);
    }
}
