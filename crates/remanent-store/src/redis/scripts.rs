//! The store's Lua scripts, each joined from the parts that it needs.
//!
//! A full server refuses a script before it starts, unless its flags say otherwise, and never
//! stops one halfway.

use std::sync::LazyLock;

use super::client::Script;

pub const PRELUDE: &str = include_str!("lua/prelude.lua");
const LEASES: &str = include_str!("lua/leases.lua");
pub const RECEIPTS: &str = include_str!("lua/receipts.lua");
const PARTITION: &str = include_str!("lua/partition.lua");
const COMMIT_PARTS: &[&str] =
    &[PRELUDE, LEASES, RECEIPTS, PARTITION, include_str!("lua/commit.lua")];

/// Sets the schema version of a new store or of one at version 1, and returns any other version.
pub static MARK: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[include_str!("lua/mark.lua")]));

pub static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new("", COMMIT_PARTS));

pub static COMMIT_EVEN_IF_FULL: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", COMMIT_PARTS));

pub static ERASE: LazyLock<Script> = LazyLock::new(|| {
    Script::new("allow-oom", &[PRELUDE, RECEIPTS, PARTITION, include_str!("lua/erase.lua")])
});

pub static SETTLE: LazyLock<Script> = LazyLock::new(|| {
    Script::new("allow-oom", &[PRELUDE, RECEIPTS, include_str!("lua/settle.lua")])
});

pub static ACQUIRE: LazyLock<Script> =
    LazyLock::new(|| Script::new("", &[PRELUDE, LEASES, include_str!("lua/acquire.lua")]));

pub static RELEASE: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[PRELUDE, LEASES, include_str!("lua/release.lua")]));

pub static SCAN: LazyLock<Script> =
    LazyLock::new(|| Script::new("no-writes", &[PRELUDE, include_str!("lua/scan.lua")]));

pub static CHANGES: LazyLock<Script> =
    LazyLock::new(|| Script::new("no-writes", &[PRELUDE, include_str!("lua/changes.lua")]));

pub static VECTOR_STATE: LazyLock<Script> =
    LazyLock::new(|| Script::new("no-writes", &[include_str!("lua/vector_state.lua")]));

pub static VECTOR_STEP: LazyLock<Script> =
    LazyLock::new(|| Script::new("", &[PRELUDE, LEASES, include_str!("lua/vector_step.lua")]));
