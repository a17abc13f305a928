//! Commands and scripts, with the slot that decides where each goes.

use std::sync::OnceLock;

use redis::{Cmd, FromRedisValue, ToRedisArgs, Value};

use crate::{Error, Result};

/// How many slots a Cluster has.
pub const SLOTS: u16 = 16_384;

/// The slot of a hash tag.
pub fn slot_of(tag: &[u8]) -> u16 {
    crc16::State::<crc16::XMODEM>::calculate(tag) % SLOTS
}

/// A key whose first braces hold its hash tag.
#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub slot: u16,
}

impl Key {
    /// A longer name in the same slot.
    pub fn join(&self, part: &str) -> Self {
        Self { name: format!("{}:{part}", self.name), slot: self.slot }
    }
}

/// A Lua script. Its first line's flags tell the server whether to run it when it is full.
pub struct Script {
    flags: &'static str,
    libraries: &'static [&'static str],
    body: &'static str,
    hash: OnceLock<String>,
}

impl Script {
    pub const fn new(flags: &'static str, libraries: &'static [&str], body: &'static str) -> Self {
        Self { flags, libraries, body, hash: OnceLock::new() }
    }

    fn source(&self) -> String {
        let label = if self.flags.is_empty() { "" } else { " flags=" };
        format!("#!lua{label}{}\n{}{}", self.flags, self.libraries.concat(), self.body)
    }
}

/// One command, or one call of a script.
pub struct Request {
    pub(super) slot: u16,
    command: Cmd,
    script: Option<&'static Script>,
}

impl Request {
    /// A command whose first argument is its one key.
    pub fn command(name: &str, key: &Key) -> Self {
        Self { slot: key.slot, command: redis::cmd(name), script: None }.arg(&key.name)
    }

    /// A script with all the keys that it may touch, which share a slot.
    pub fn script(script: &'static Script, keys: &[&Key]) -> Self {
        let mut command = redis::cmd("EVALSHA");
        let hash =
            script.hash.get_or_init(|| redis::Script::new(&script.source()).get_hash().into());
        command.arg(hash).arg(keys.len());
        for key in keys {
            command.arg(&key.name);
        }
        Self { slot: keys.first().map_or(0, |key| key.slot), command, script: Some(script) }
    }

    /// Adds an argument or, for a list of anything but bytes, one for each item.
    pub fn arg(mut self, argument: impl ToRedisArgs) -> Self {
        self.command.arg(argument);
        self
    }

    /// Adds how many arguments follow, and then them: what `take_list` reads in a script.
    pub fn list(self, arguments: &[impl AsRef<[u8]>]) -> Self {
        let request = self.arg(arguments.len());
        arguments.iter().fold(request, |request, argument| request.arg(argument.as_ref()))
    }

    /// Appends the request in Redis's protocol. `with_source` also makes the server keep a script.
    pub(super) fn pack(&self, with_source: bool, packed: &mut Vec<u8>) {
        let Some(script) = self.script.filter(|_| with_source) else {
            return self.command.write_packed_command(packed);
        };
        let mut command = redis::cmd("EVAL");
        command.arg(script.source());
        for argument in self.command.args_iter().skip(2) {
            if let redis::Arg::Simple(bytes) = argument {
                command.arg(bytes);
            }
        }
        command.write_packed_command(packed);
    }
}

/// Converts a reply. The crate's own error would quote it.
pub fn parse<T: FromRedisValue>(reply: Value) -> Result<T> {
    T::from_redis_value(reply).map_err(|_| damaged("a reply"))
}

/// The error for data in Redis that is not in the store's format.
pub fn damaged(what: &str) -> Error {
    Error::Corrupt(format!("{what} from Redis is not in the store's format"))
}
