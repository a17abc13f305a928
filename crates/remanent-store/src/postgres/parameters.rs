//! Statements' parameters. They carry their types, since behind a pooler no statement is
//! prepared beforehand.

use tokio_postgres::types::{ToSql, Type};

/// The values of a statement's `$1`, `$2` and so on.
pub type Parameters<'a> = &'a [&'a dyn Parameter];

pub trait Parameter {
    fn typed(&self) -> (&(dyn ToSql + Sync), Type);
}

macro_rules! parameters {
    ($($sql:ident: $($rust:ty),+;)+) => {$($(
        impl Parameter for $rust {
            fn typed(&self) -> (&(dyn ToSql + Sync), Type) {
                (self, Type::$sql)
            }
        }
    )+)+};
}

parameters! {
    BOOL: bool;
    INT8: i64;
    FLOAT8: f64;
    TEXT: &str;
    BYTEA: Vec<u8>, &[u8], Option<&[u8]>;
    INT8_ARRAY: Vec<i64>, Vec<Option<i64>>;
    TEXT_ARRAY: Vec<&str>;
    BYTEA_ARRAY: Vec<&[u8]>, &[&[u8]];
}
