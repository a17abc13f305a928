//! What PostgreSQL's errors mean to a caller.

use std::error::Error as _;
use std::io;

use tokio_postgres::error::{DbError, Severity, SqlState};

use crate::Error;

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        if let Some(reply) = error.as_db_error() {
            return from_reply(reply);
        }
        let detail = describe(&error);
        if is_network(&error) { Self::Unavailable(detail) } else { Self::Backend(detail) }
    }
}

/// Converts an error from connecting. One that waiting cannot fix is blamed on the URL.
pub fn at_connecting(error: tokio_postgres::Error) -> Error {
    match error.into() {
        Error::Backend(detail) | Error::Corrupt(detail) => Error::Location(detail),
        other => other,
    }
}

/// Whether the connection is of no further use. After a failover, a read-only one is not.
pub fn ends_connection(error: &tokio_postgres::Error) -> bool {
    error.as_db_error().is_none_or(|reply| {
        reply.parsed_severity() != Some(Severity::Error)
            || *reply.code() == SqlState::READ_ONLY_SQL_TRANSACTION
    })
}

/// Only the main message is kept, since the detail may quote a row.
fn from_reply(reply: &DbError) -> Error {
    let code = reply.code().code();
    let detail = format!("PostgreSQL: {} ({code})", reply.message());
    // A server that dies for lack of disk space for its log may have made the commit first.
    let rolled_back = reply.parsed_severity() == Some(Severity::Error);
    match (code.get(..2).unwrap_or_default(), code) {
        (_, "53100") if rolled_back => Error::Full(detail),
        // Connections, rollbacks, resources, shutdowns and timeouts; a standby; a lock.
        ("08" | "40" | "53" | "57", _) | (_, "25006" | "55P03") => Error::Unavailable(detail),
        // Damaged data or indexes; a missing table, column or function.
        (_, "XX001" | "XX002" | "42P01" | "42703" | "42883") => Error::Corrupt(detail),
        _ => Error::Backend(detail),
    }
}

fn is_network(error: &tokio_postgres::Error) -> bool {
    // rustls reports a refused certificate as invalid data.
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    error.is_closed()
        || cause.is_some_and(|cause| {
            !matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput)
        })
}

fn describe(error: &tokio_postgres::Error) -> String {
    let cause = error.source().map_or(String::new(), |cause| format!(": {cause}"));
    format!("PostgreSQL: {error}{cause}")
}
