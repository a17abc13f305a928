//! Disk space that is held back, so that erasing works on a full disk.
//!
//! Deleting needs space: each zeroed page goes to the write-ahead log, and the checkpoint that
//! follows may grow the database. So a file beside the database occupies that much. An ordinary
//! write fails unless the file has its full size, and an erasure that finds the disk full empties it.

use std::fs::File;
use std::io::{self, Write};
use std::sync::LazyLock;

use rusqlite::Connection;

use super::connection::pragma;
use super::files::{self, Files};
use crate::{Error, Result};

/// The file grows by this much at a time.
const STEP: usize = 128 << 10;
/// For the records that an erasure adds, and the pages that it splits.
const MARGIN: u64 = 256 << 10;
/// The most that one transaction is expected to delete. A partition is erased in smaller steps.
const LARGEST_ERASURE: u64 = 64 << 20;
/// With less free space than this beyond the reserve, ordinary writes are about to fail.
const HEADROOM: u64 = 768 << 10;

/// Random, so that a file system that compresses still gives it space, and never mistaken for text.
static FILLER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(0);
    (0..STEP).map(|_| random.u8(0x80..)).collect()
});

/// The size that the reserve must have for the database as `db` sees it.
pub fn needed(db: &Connection, files: &Files) -> Result<u64> {
    let page = number(db, "page_size")?;
    let size = page * number(db, "page_count")?;
    let in_use = size.saturating_sub(page * number(db, "freelist_count")?);
    let bytes = growth_to(size, files) + in_use.min(LARGEST_ERASURE) + MARGIN;
    Ok(bytes.next_multiple_of(STEP as u64))
}

/// How much the next checkpoint adds to the database file.
pub fn checkpoint_growth(db: &Connection, files: &Files) -> Result<u64> {
    Ok(growth_to(number(db, "page_size")? * number(db, "page_count")?, files))
}

fn growth_to(size: u64, files: &Files) -> u64 {
    size.saturating_sub(files.database_bytes())
}

fn number(db: &Connection, name: &'static str) -> Result<u64> {
    pragma::<u32>(db, name).map(u64::from)
}

/// Grows the reserve to at least `bytes`, or fails and leaves it as it was.
pub fn ensure(files: &Files, bytes: u64) -> Result<()> {
    let held = files.reserve_bytes();
    if held >= bytes {
        return Ok(());
    }
    let grow = || {
        let mut file = files.open_reserve()?;
        fill(&mut file, bytes - held).inspect_err(|_| _ = file.set_len(held))
    };
    grow().map_err(|error| match files::is_full(&error) {
        true => Error::Full("the disk has room only for erasing".to_owned()),
        false => Error::Backend(format!("cannot write {}: {error}", files.reserve().display())),
    })
}

/// Brings the reserve as near to `bytes` as the disk allows.
pub fn resize(files: &Files, bytes: u64) {
    let _ =
        files.open_reserve().and_then(|mut file| match bytes.checked_sub(file.metadata()?.len()) {
            Some(missing) => fill(&mut file, missing),
            None => file.set_len(bytes),
        });
}

/// Gives up to `bytes` of the reserve back to the disk. Returns `false` if that freed nothing.
pub fn release(files: &Files, bytes: u64) -> bool {
    let held = files.reserve_bytes();
    let shrink = |file: File| file.set_len(held.saturating_sub(bytes));
    held.min(bytes) > 0 && files.open_reserve().and_then(shrink).is_ok()
}

/// Tries whether a reserve of `bytes` and a few more writes fit. Unlike the file system's count of
/// free blocks, that respects quotas.
pub fn probe(files: &Files, bytes: u64) -> io::Result<()> {
    let mut file = tempfile::tempfile_in(files.folder())?;
    fill(&mut file, bytes.saturating_sub(files.reserve_bytes()) + HEADROOM)
}

fn fill(file: &mut File, bytes: u64) -> io::Result<()> {
    let mut sizes = (1..=bytes).rev().step_by(STEP).map(|left| left.min(STEP as u64) as usize);
    sizes.try_for_each(|size| file.write_all(&FILLER[..size]))
}
