//! The durable record of which erasures still need a scrub.

use rusqlite::Connection;

use crate::Result;

/// An erasure's place in the store's sequence of them, from one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Erasure(i64);

pub struct Progress {
    /// The last erasure whose rows are deleted.
    pub latest: Erasure,
    /// The last one that is also scrubbed from the files.
    pub scrubbed: Erasure,
}

/// Notes an erasure, in the transaction that deletes its rows.
pub fn record(db: &Connection) -> Result<Erasure> {
    db.prepare_cached("UPDATE erasures SET latest = latest + 1")?.execute([])?;
    Ok(progress(db)?.latest)
}

pub fn progress(db: &Connection) -> Result<Progress> {
    let mut select = db.prepare_cached("SELECT latest, scrubbed FROM erasures")?;
    Ok(select.query_row([], |row| {
        Ok(Progress { latest: Erasure(row.get(0)?), scrubbed: Erasure(row.get(1)?) })
    })?)
}

/// Notes that every erasure up to this one is finished.
pub fn mark_scrubbed(db: &Connection, erasure: Erasure) -> Result<()> {
    db.prepare_cached("UPDATE erasures SET scrubbed = ?1 WHERE scrubbed < ?1")?
        .execute([erasure.0])?;
    Ok(())
}
