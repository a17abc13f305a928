//! Detecting that another program has rewritten the file.
//!
//! A `VACUUM` or a backup by another SQLite may leave stale copies of rows in pages' unused space,
//! where deleting the rows would not reach them. Both change the header's schema cookie. So the
//! cookie is set to a random number, with a copy in the table `seal`.

use rusqlite::Connection;

use crate::Result;
use crate::sqlite::connection::pragma;

/// The header's schema cookie, which each `VACUUM` raises by one.
pub fn cookie(db: &Connection) -> Result<i32> {
    pragma(db, "schema_version")
}

/// Whether the cookie still matches its copy.
pub fn is_intact(db: &Connection) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM seal WHERE cookie = ?")?.exists([cookie(db)?])?)
}

/// Sets and records a new cookie, for a file whose unused space is known to be blank.
pub fn apply(db: &Connection) -> Result<()> {
    // Far above the small numbers at which a copy's cookie starts. It must not be one that the
    // file has had before, or other connections would keep a schema that is out of date.
    let cookie: i32 = db.query_row(
        "UPDATE seal SET cookie = 0x10000 + (random() & 0x3fffffff) RETURNING cookie",
        [],
        |row| row.get(0),
    )?;
    Ok(db.pragma_update(None, "schema_version", cookie)?)
}
