//! Holds a run's grades in a temporary file, so that memory does not grow with the class.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::SpooledTempFile;

use crate::result::Grade;

const IN_MEMORY: usize = 1 << 20;

/// The offset and the length of the grade in each place of the report.
type Places = BTreeMap<usize, (u64, usize)>;

pub struct Spool<T = Grade>(Mutex<(SpooledTempFile, Places)>, PhantomData<T>);

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn new() -> Self {
        Self(
            Mutex::new((SpooledTempFile::new(IN_MEMORY), BTreeMap::new())),
            PhantomData,
        )
    }

    pub fn put(&self, place: usize, grade: &T) -> Result<()> {
        let bytes = serde_json::to_vec(grade)?;
        let (file, places) = &mut *self.lock();
        places.insert(place, (file.seek(SeekFrom::End(0))?, bytes.len()));
        file.write_all(&bytes)
            .context("cannot write a temporary file")
    }

    /// Visits the grades in order of place.
    pub fn each(&self, mut visit: impl FnMut(T) -> Result<()>) -> Result<()> {
        let places = self.lock().1.clone();
        for (offset, length) in places.into_values() {
            visit(serde_json::from_slice(&self.read(offset, length)?)?)?;
        }
        Ok(())
    }

    pub fn map(&self, change: impl Fn(T) -> T) -> Result<Self> {
        let (changed, mut place) = (Self::new(), 0);
        self.each(|item| {
            place += 1;
            changed.put(place - 1, &change(item))
        })?;
        Ok(changed)
    }

    pub fn get(&self, place: usize) -> Result<T> {
        let found = self.lock().1.get(&place).copied();
        let (offset, length) = found.context("a bug in mazegrade lost a result")?;
        Ok(serde_json::from_slice(&self.read(offset, length)?)?)
    }

    fn lock(&self) -> MutexGuard<'_, (SpooledTempFile, Places)> {
        self.0.lock().expect("nothing panics with the lock held")
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let (file, _) = &mut *self.lock();
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
