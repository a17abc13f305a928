//! The durable record of which erasures still need a scrub.

use rusqlite::Connection;

use crate::Result;

/// An erasure's place in the store's sequence of them, from one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Erasure(i64);

/// The last erasure to reach each step.
pub struct Progress {
    /// Its rows are deleted.
    pub latest: Erasure,
    /// The database's pages have been rebuilt without them.
    pub rebuilt: Erasure,
    /// The old pages are gone from the files.
    pub flushed: Erasure,
}

/// Notes an erasure, in the transaction that deletes its rows.
pub fn record(db: &Connection) -> Result<Erasure> {
    db.prepare_cached("UPDATE erasures SET latest = latest + 1")?.execute([])?;
    Ok(progress(db)?.latest)
}

/// How far scrubbing has come.
pub fn progress(db: &Connection) -> Result<Progress> {
    let mut select = db.prepare_cached("SELECT latest, rebuilt, flushed FROM erasures")?;
    Ok(select.query_row([], |row| {
        let erasure = |column: usize| row.get(column).map(Erasure);
        Ok(Progress { latest: erasure(0)?, rebuilt: erasure(1)?, flushed: erasure(2)? })
    })?)
}

/// Notes that every erasure up to this one has had its rebuild.
pub fn mark_rebuilt(db: &Connection, erasure: Erasure) -> Result<()> {
    db.execute("UPDATE erasures SET rebuilt = ?1 WHERE rebuilt < ?1", [erasure.0])?;
    Ok(())
}

/// Notes that every erasure up to this one is finished.
pub fn mark_flushed(db: &Connection, erasure: Erasure) -> Result<()> {
    db.execute("UPDATE erasures SET flushed = ?1 WHERE flushed < ?1", [erasure.0])?;
    Ok(())
}
