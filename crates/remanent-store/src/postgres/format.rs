//! Creating the schema, and refusing one that this release cannot read.

use super::connection::Connection;
use super::names::{lock_number, quoted};
use crate::{Error, IfMissing, Result, SCHEMA_VERSION};

const TABLES: &str = include_str!("sql/tables.sql");
const WRITES: &str = include_str!("sql/writes.sql");

#[derive(PartialEq, Eq)]
enum SchemaState {
    NoSchema,
    NoStore,
    Store,
}

/// Creates or upgrades the store if need be.
pub fn prepare(db: &mut Connection, schema: &str, if_missing: IfMissing) -> Result<()> {
    let state = inspect(db, schema)?;
    if state != SchemaState::Store {
        if if_missing == IfMissing::Fail {
            return Err(Error::Missing(format!("schema {} of this database", quoted(schema))));
        }
        // The loser of a race fails, once the winner has committed.
        if let Err(error) = create(db, schema, &state)
            && inspect(db, schema).ok() != Some(SchemaState::Store)
        {
            return Err(error);
        }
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

fn create(db: &mut Connection, schema: &str, state: &SchemaState) -> Result<()> {
    let mut first = format!("SELECT pg_advisory_xact_lock({});", lock_number(schema.as_bytes()));
    if *state == SchemaState::NoSchema {
        first += &format!("CREATE SCHEMA {};", quoted(schema));
    }
    let mark = format!("INSERT INTO remanent_format VALUES ({SCHEMA_VERSION});");
    db.script(&[&first, TABLES, WRITES, &mark].join("\n")).map_err(|error| match error {
        Error::Backend(cause) => Error::Location(format!(
            "could not create its tables ({cause}); name an empty schema that this role owns, with ?schema="
        )),
        other => other,
    })
}
