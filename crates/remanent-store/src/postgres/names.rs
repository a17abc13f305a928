//! A partition's name as the tables hold it.

use ring::digest::{SHA256, digest};

use crate::{Error, Partition, Result};

/// Ends the tenant, and sorts before anything that could continue it.
const SEPARATOR: [u8; 2] = [0, 0];
/// A NUL within the tenant.
const ESCAPED_NUL: &str = "\0\u{1}";

/// Bytes that sort as partitions do: by tenant, and then by user.
pub fn encode(partition: &Partition) -> Vec<u8> {
    let tenant = partition.tenant.replace('\0', ESCAPED_NUL);
    [tenant.as_bytes(), &SEPARATOR, partition.user.as_bytes()].concat()
}

pub fn decode(name: &[u8]) -> Result<Partition> {
    let split = || {
        let at = name.windows(SEPARATOR.len()).position(|pair| pair == SEPARATOR)?;
        let tenant = str::from_utf8(&name[..at]).ok()?.replace(ESCAPED_NUL, "\0");
        Some(Partition::user(&tenant, str::from_utf8(&name[at + SEPARATOR.len()..]).ok()?))
    };
    split().ok_or_else(|| Error::Corrupt("a partition's name is damaged".to_owned()))
}

/// The number of the partition's lock and of its notifications, so that those carry no name. Two
/// partitions with one number would only wait for each other, and get spurious hints.
pub fn topic(schema: &str, partition: &Partition) -> i64 {
    lock_number(&[schema.as_bytes(), &[0], &encode(partition)].concat())
}

/// An advisory lock for `subject`, the same in every process and release.
pub fn lock_number(subject: &[u8]) -> i64 {
    let hash = digest(&SHA256, subject);
    hash.as_ref()[..8].iter().fold(0, |number, &byte| number << 8 | i64::from(byte))
}

/// An SQL identifier that means exactly `name`.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
