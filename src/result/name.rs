//! Names that any kind of check may add to: of groups, of findings and of symptoms.

/// Declares a short name that is copied, and that can be a constant in a pattern.
macro_rules! open_name {
    ($(#[$about:meta])* $type:ident) => {
        $(#[$about])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $type([u8; 32]);

        impl $type {
            pub const fn new(name: &str) -> Self {
                let mut bytes = [0; 32];
                bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
                Self(bytes)
            }

            pub fn name(&self) -> &str {
                str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
            }
        }

        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(name: String) -> Result<Self, String> {
                if name.is_empty() || name.len() > 32 {
                    return Err(format!("`{name}` is no name that mazegrade gives"));
                }
                Ok(Self::new(&name))
            }
        }

        impl From<$type> for String {
            fn from(name: $type) -> Self {
                name.to_string()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(super) use open_name;
