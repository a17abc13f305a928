//! The health of a store's files.

use rusqlite::Connection;

use super::connection::pragma;
use super::files::{self, Files};
use super::reserve;
use super::tables::erasures;
use crate::{Error, Finding, Result};

/// Reports size, free space, settings, integrity and unfinished erasures. Damage is a finding, not an error.
pub fn examine(db: &Connection, files: &Files) -> Result<Vec<Finding>> {
    [Ok(size(files)), free_space(db, files), settings(db), integrity(db), pending_erasures(db)]
        .into_iter()
        .map(|finding| match finding {
            Err(Error::Corrupt(detail)) => Ok(damage(&detail)),
            other => other,
        })
        .collect()
}

fn size(files: &Files) -> Finding {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    let detail = format!(
        "SQLite {} store at {}, format {}: {:.1} MB, and {:.1} MB of write-ahead log",
        rusqlite::version(),
        files.database().display(),
        crate::SCHEMA_VERSION,
        megabytes(files.database_bytes()),
        megabytes(files.wal_bytes()),
    );
    Finding::new(true, detail)
}

fn free_space(db: &Connection, files: &Files) -> Result<Finding> {
    let probed = reserve::probe(files, reserve::needed(db, files)?);
    let held = format!("{:.1} MB are reserved for erasing", files.reserve_bytes() as f64 / 1e6);
    let detail = match &probed {
        Ok(()) => format!("the disk has room, and {held}"),
        Err(error) if files::is_full(error) => {
            format!(
                "the disk is full, so writes fail: make room on it, or forget something ({held})"
            )
        }
        Err(error) => format!("cannot write in {}: {error}", files.folder().display()),
    };
    Ok(Finding::new(probed.is_ok(), detail))
}

fn settings(db: &Connection) -> Result<Finding> {
    let journal = pragma::<String>(db, "journal_mode")?.to_uppercase();
    let sync = match pragma(db, "synchronous")? {
        0 => "OFF",
        1 => "NORMAL",
        2 => "FULL",
        _ => "EXTRA",
    };
    let healthy = journal == "WAL" && sync == "FULL";
    let meaning = if healthy {
        "acknowledged writes survive a power cut"
    } else {
        "expected WAL and FULL; close other programs that use the file, and open it again"
    };
    Ok(Finding::new(healthy, format!("journal mode {journal}, sync mode {sync}: {meaning}")))
}

fn integrity(db: &Connection) -> Result<Finding> {
    let mut check = db.prepare("PRAGMA integrity_check(3)")?;
    let faults: Vec<String> = check.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(if faults == ["ok"] {
        Finding::new(true, "the integrity check passed".to_owned())
    } else {
        damage(&faults.join("; ").replace('\n', " "))
    })
}

fn pending_erasures(db: &Connection) -> Result<Finding> {
    let progress = erasures::progress(db)?;
    let healthy = progress.scrubbed >= progress.latest;
    let detail = if healthy {
        "no erasure is unfinished"
    } else {
        "an erasure is unfinished, so deleted data may remain in the files: end long reads such \
         as backups, make room on the disk, and open the store again"
    };
    Ok(Finding::new(healthy, detail.to_owned()))
}

fn damage(detail: &str) -> Finding {
    Finding::new(false, format!("the file is damaged ({detail}): restore a backup"))
}
