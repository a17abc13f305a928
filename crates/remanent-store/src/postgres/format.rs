//! Creating the schema, and refusing one that this release cannot read.

use super::connection::Connection;
use super::names::{lock_number, quoted};
use crate::{Error, Result, SCHEMA_VERSION};

const TABLES: &str = include_str!("sql/tables.sql");
const WRITES: &str = include_str!("sql/writes.sql");

#[derive(PartialEq, Eq)]
enum SchemaState {
    NoSchema,
    NoStore,
    Store,
}

/// Creates the store if need be. On failure, the connection must be dropped: it may hold a lock.
pub fn prepare(db: &mut Connection, schema: &str) -> Result<()> {
    if inspect(db, schema)? != SchemaState::Store {
        // Taken outside the transaction, so that the loser of a race sees the winner's catalog.
        let lock = lock_number(schema.as_bytes());
        db.query("SELECT pg_advisory_lock($1)", &[&lock])?;
        match inspect(db, schema)? {
            SchemaState::NoSchema => create(db, &format!("CREATE SCHEMA {};", quoted(schema)))?,
            SchemaState::NoStore => create(db, "")?,
            SchemaState::Store => {}
        }
        db.query("SELECT pg_advisory_unlock($1)", &[&lock])?;
    }
    let rows = db.query("SELECT version FROM remanent_format", &[])?;
    let found = rows.first().and_then(|row| u32::try_from(row.try_get::<_, i32>(0).ok()?).ok());
    match found {
        Some(SCHEMA_VERSION) => Ok(()),
        Some(1) => db.script(&format!(
            "UPDATE remanent_format SET version = {SCHEMA_VERSION} WHERE version = 1"
        )),
        Some(found) if found > SCHEMA_VERSION => Err(Error::newer_format(found)),
        _ => Err(Error::Corrupt("the table remanent_format holds no known version".to_owned())),
    }
}

fn inspect(db: &mut Connection, schema: &str) -> Result<SchemaState> {
    const INSPECT: &str = "
        SELECT has_schema_privilege(n.oid, 'USAGE'), EXISTS (
            SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'remanent_format')
        FROM pg_namespace n WHERE nspname = $1";
    let rows = db.query(INSPECT, &[&schema])?;
    let Some(row) = rows.first() else { return Ok(SchemaState::NoSchema) };
    if !row.try_get::<_, bool>(0)? {
        return Err(Error::Location(format!("this role may not use schema {}", quoted(schema))));
    }
    Ok(if row.try_get(1)? { SchemaState::Store } else { SchemaState::NoStore })
}

fn create(db: &mut Connection, first: &str) -> Result<()> {
    let mark = format!("INSERT INTO remanent_format VALUES ({SCHEMA_VERSION});");
    db.script(&[first, TABLES, WRITES, &mark].join("\n")).map_err(|error| match error {
        Error::Backend(cause) => Error::Location(format!(
            "could not create its tables ({cause}); name an empty schema that this role owns, with ?schema="
        )),
        other => other,
    })
}
