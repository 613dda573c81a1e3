//! Reads keys of assignment.toml, and says on which line one is wrong.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use toml::Spanned;

pub type Key<T> = Option<Spanned<T>>;

/// What is wrong, and the bytes of the file that it is about.
pub struct Fault(pub Range<usize>, pub String);

pub fn refuse<T>(key: &Spanned<T>, cause: impl Into<String>) -> Result<(), Fault> {
    Err(Fault(key.span(), cause.into()))
}

/// An assignment.toml. Each part of the grader reads its own keys from it.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub path: PathBuf,
    pub text: String,
}

impl Settings {
    /// What `apply` makes of the keys. An error reads `path:line: cause`.
    pub fn read<K: serde::de::DeserializeOwned, T>(
        &self,
        apply: impl FnOnce(K) -> Result<T, Fault>,
    ) -> Result<T> {
        let keys = toml::from_str(&self.text);
        let keys = keys.map_err(|it| Fault(it.span().unwrap_or(0..0), it.message().to_owned()));
        keys.and_then(apply).map_err(|Fault(span, cause)| {
            let line = 1 + self.text[..span.start].matches('\n').count();
            anyhow!("{}:{line}: {}", self.path.display(), cause.trim())
        })
    }
}
