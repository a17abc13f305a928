//! The SQL for each table of `schema.sql`. Callers manage transactions.
//!
//! SQLite's integers are signed, so a `u64` is stored as the `i64` with the same bits.

pub mod backlog;
pub mod erasures;
pub mod leases;
pub mod log;
pub mod partitions;
pub mod records;
pub mod seal;

fn unsigned(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}
