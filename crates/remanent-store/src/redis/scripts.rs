//! The store's Lua scripts, each joined from the parts that it needs.
//!
//! A full server refuses a script before it starts, unless its flags say otherwise, and never
//! stops one halfway.

use super::client::Script;

pub const PRELUDE: &str = include_str!("lua/prelude.lua");
const LEASES: &str = include_str!("lua/leases.lua");
pub const RECEIPTS: &str = include_str!("lua/receipts.lua");
const PARTITION: &str = include_str!("lua/partition.lua");
const FOR_LEASES: &[&str] = &[PRELUDE, LEASES];
const FOR_COMMITS: &[&str] = &[PRELUDE, LEASES, RECEIPTS, PARTITION];

/// Sets the schema version of a new store or of one at version 1, and returns any other version.
pub static MARK: Script = Script::new("allow-oom", &[], include_str!("lua/mark.lua"));
pub static COMMIT: Script = Script::new("", FOR_COMMITS, include_str!("lua/commit.lua"));
pub static COMMIT_EVEN_IF_FULL: Script =
    Script::new("allow-oom", FOR_COMMITS, include_str!("lua/commit.lua"));
pub static ERASE: Script =
    Script::new("allow-oom", &[PRELUDE, RECEIPTS, PARTITION], include_str!("lua/erase.lua"));
pub static SETTLE: Script =
    Script::new("allow-oom", &[PRELUDE, RECEIPTS], include_str!("lua/settle.lua"));
pub static ACQUIRE: Script = Script::new("", FOR_LEASES, include_str!("lua/acquire.lua"));
pub static RELEASE: Script = Script::new("allow-oom", FOR_LEASES, include_str!("lua/release.lua"));
pub static SCAN: Script = Script::new("no-writes", &[PRELUDE], include_str!("lua/scan.lua"));
pub static CHANGES: Script = Script::new("no-writes", &[PRELUDE], include_str!("lua/changes.lua"));
pub static VECTOR_STATE: Script =
    Script::new("no-writes", &[], include_str!("lua/vector_state.lua"));
pub static VECTOR_STEP: Script = Script::new("", FOR_LEASES, include_str!("lua/vector_step.lua"));
