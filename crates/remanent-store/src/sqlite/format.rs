//! Recognising a store, and making one of a blank file.

use std::time::Duration;

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::connection::{self, Transaction, pragma};
use super::errors::while_busy;
use super::files::Files;
use super::tables::seal;
use crate::{Error, Result, SCHEMA_VERSION};

/// "RMNT", in the header's `application_id`.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"RMNT");

/// Records of a few kilobytes pack badly into smaller pages, and larger ones make every small
/// commit write more.
const PAGE_BYTES: u32 = 8192;

#[derive(PartialEq)]
enum Contents {
    Blank,
    FirstVersion,
    Store,
}

/// Connects to the store, first creating or upgrading it if need be. A current store is only read.
pub fn open(files: &Files, timeout: Duration) -> Result<Connection> {
    // SQLite takes a file of one byte for an empty one, and would overwrite it.
    if files.database_bytes() == 1 {
        return Err(refuse(files, "is not an SQLite database"));
    }
    let db = connection::open(files.database())?;
    // If the file is refused, closing it must not move its owner's log into it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, files.wal_bytes() > 0)?;
    let contents = while_busy(timeout, || recognise(&db, files))?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;

    while_busy(timeout, || {
        connection::configure(&db)?;
        if contents == Contents::Blank {
            db.pragma_update(None, "page_size", PAGE_BYTES)?;
        }
        use_wal(&db, files)?;
        if contents == Contents::Store { Ok(()) } else { create_or_upgrade(&db, files) }
    })?;
    Ok(db)
}

fn recognise(db: &Connection, files: &Files) -> Result<Contents> {
    // One statement sees one snapshot, even while another process is creating the store.
    let header = db.query_row(
        "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| Ok((row.get::<_, i32>(0)?, row.get::<_, i32>(1)?.cast_unsigned(), row.get(2)?)),
    );
    match header.map_err(Error::from) {
        Ok((0, 0, false)) => Ok(Contents::Blank),
        Ok((APPLICATION_ID, 1, true)) => Ok(Contents::FirstVersion),
        Ok((APPLICATION_ID, SCHEMA_VERSION, true)) => Ok(Contents::Store),
        Ok((APPLICATION_ID, found, _)) if found > SCHEMA_VERSION => Err(Error::newer_format(found)),
        Ok((APPLICATION_ID, ..)) => Err(refuse(files, "is damaged: its header is inconsistent")),
        Ok(_) => Err(refuse(files, "is another program's SQLite database")),
        Err(Error::Corrupt(detail)) => {
            Err(refuse(files, &format!("is not an SQLite database, or is damaged ({detail})")))
        }
        Err(error) => Err(error),
    }
}

/// The mode is kept in the file, so this writes only to a new store or a restored backup.
fn use_wal(db: &Connection, files: &Files) -> Result<()> {
    let mode: String = db.pragma_update_and_check(None, "journal_mode", "WAL", |row| row.get(0))?;
    if mode == "wal" {
        return Ok(());
    }
    let path = files.database().display();
    Err(Error::Location(format!("{path} cannot have a write-ahead log; use a local disk")))
}

fn create_or_upgrade(db: &Connection, files: &Files) -> Result<()> {
    let transaction = Transaction::write(db)?;
    // Another process may have been first.
    let contents = recognise(db, files)?;
    if contents == Contents::Blank {
        // Before the commit, since from then on any process may acknowledge a write.
        files.sync_folders()?;
        db.execute_batch(include_str!("tables/schema.sql"))?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        seal::apply(db)?;
    }
    if contents != Contents::Store {
        db.pragma_update(None, "user_version", SCHEMA_VERSION)?;
    }
    transaction.commit()
}

/// Refuses to write to a store that a later release has upgraded since it was opened.
pub fn check_unchanged(db: &Connection) -> Result<()> {
    match pragma::<i32>(db, "user_version")?.cast_unsigned() {
        found if found > SCHEMA_VERSION => Err(Error::newer_format(found)),
        _ => Ok(()),
    }
}

fn refuse(files: &Files, why: &str) -> Error {
    Error::Corrupt(format!("{} {why}", files.database().display()))
}
