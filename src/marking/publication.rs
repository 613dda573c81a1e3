//! //! The reports, which follow the marks in the background.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, bail};

use crate::result::Warning;

/// How far the reports have followed the marks.
#[derive(Clone, Default)]
pub struct Publication(Arc<Mutex<Published>>);

#[derive(Default)]
pub struct Published {
    /// The number of the last change that they hold.
    pub change: u64,
    pub error: Option<String>,
    pub warnings: Vec<Warning>,
}

impl Publication {
    pub fn lock(&self) -> MutexGuard<'_, Published> {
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
