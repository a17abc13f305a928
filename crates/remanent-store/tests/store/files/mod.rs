//! Files, beyond the suite that runs with each store's own.

mod ag2;
mod appending;
mod outages;
mod spaces;

use remanent_store::files::{Expect, FilePath, FileStore};

fn at(path: &str) -> FilePath {
    FilePath::new(path)
}

#[track_caller]
fn write(files: &dyn FileStore, path: &str, content: impl AsRef<[u8]>) -> u64 {
    files.write(&at(path), content.as_ref(), Expect::Anything).unwrap()
}

#[track_caller]
fn read(files: &dyn FileStore, path: &str) -> Option<String> {
    let found = files.read(&at(path), 0..u64::MAX).unwrap();
    found.map(|content| String::from_utf8(content.bytes).unwrap())
}
