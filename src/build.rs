//! Rebuilds when an embedded folder changes, and fingerprints the build so that
//! results stored by other code are not reused.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    let mut fingerprint = DefaultHasher::new();
    for folder in ["cases", "reference", "src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                (entry.path(), std::fs::read(entry.path())?).hash(&mut fingerprint);
            }
        }
    }
    println!(
        "cargo::rustc-env=MAZEGRADE_BUILD={:016x}",
        fingerprint.finish()
    );
    Ok(())
}
