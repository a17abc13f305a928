//! Request failures, classified by whether a retry is safe.

use redis::{ErrorKind, RedisError, ServerError};

use super::url::Address;
use crate::Error;

/// A request that got no useful reply.
pub enum Fault {
    /// It was not run, and a retry may succeed.
    Transient(Error),
    /// It was sent, and may or may not have been run.
    Lost { error: Error, timed_out: bool },
    /// Another node has its slot: permanently or, with `once`, during a migration.
    Redirected { to: Address, once: bool },
    /// The server does not have its script.
    NoScript,
    /// Trying again would not help.
    Permanent(Error),
}

impl Fault {
    pub fn connecting(address: &Address, error: &RedisError) -> Self {
        let cause = cause(error);
        let refused = |why| Self::Permanent(Error::Location(format!("Redis at {address} {why}")));
        match error.kind() {
            _ if cause.contains("max number of clients") => Self::unreachable(address, &cause),
            ErrorKind::AuthenticationFailed => refused("refused the user or password".to_owned()),
            ErrorKind::Io if cause.to_lowercase().contains("certificate") => {
                refused(format!("failed the TLS handshake: {cause}"))
            }
            ErrorKind::Io => Self::unreachable(address, &cause),
            _ => refused(format!("cannot be used: {cause}")),
        }
    }

    pub fn exchanging(address: &Address, error: &RedisError) -> Self {
        let error_text = format!("Redis at {address}: {}", cause(error));
        Self::Lost { error: Error::Unavailable(error_text), timed_out: error.is_timeout() }
    }

    /// Classifies an error reply. Every retryable one is sent before a script starts.
    pub fn refusal(address: &Address, refusal: &ServerError) -> Self {
        let (code, detail) = (refusal.code(), without_arguments(refusal.details().unwrap_or("")));
        let said = format!("Redis at {address} said: {code} {detail}");
        match code {
            "MOVED" | "ASK" => match redirection(address, detail) {
                Some(to) => Self::Redirected { to, once: code == "ASK" },
                None => Self::Permanent(Error::Backend(said)),
            },
            "NOSCRIPT" => Self::NoScript,
            "LOADING" | "BUSY" | "TRYAGAIN" | "CLUSTERDOWN" | "MASTERDOWN" | "READONLY"
            | "NOREPLICAS" => Self::Transient(Error::Unavailable(said)),
            "OOM" => Self::Permanent(Error::Full(format!(
                "Redis at {address} has reached its maxmemory: raise it, or erase something"
            ))),
            "MISCONF" if detail.contains("No space left") => Self::Permanent(Error::Full(said)),
            "MISCONF" => Self::Permanent(Error::Unavailable(said)),
            "NOAUTH" => {
                Self::Permanent(Error::Location(format!("Redis at {address} needs a password")))
            }
            "NOPERM" => Self::Permanent(Error::Location(said)),
            "WRONGTYPE" => Self::Permanent(Error::Corrupt(format!(
                "Redis at {address} has another program's key under the store's prefix"
            ))),
            _ if detail.contains("shebang") || detail.contains("near '#'") => Self::Permanent(
                Error::Location(format!("Redis at {address} is too old: version 7 is needed")),
            ),
            _ => Self::Permanent(Error::Backend(said)),
        }
    }

    fn unreachable(address: &Address, cause: &str) -> Self {
        Self::Transient(Error::Unavailable(format!("cannot reach Redis at {address}: {cause}")))
    }

    /// The error to return when retries have ended.
    pub fn into_error(self) -> Error {
        match self {
            Self::Transient(error) | Self::Lost { error, .. } | Self::Permanent(error) => error,
            Self::Redirected { .. } => Error::Unavailable("Redis keeps redirecting".to_owned()),
            Self::NoScript => Error::Backend("Redis does not keep scripts".to_owned()),
        }
    }
}

/// Reads `SLOT HOST:PORT`. No host means the one that answered.
fn redirection(from: &Address, detail: &str) -> Option<Address> {
    let (host, port) = detail.split_once(' ')?.1.rsplit_once(':')?;
    let host = if host.is_empty() { &from.host } else { host };
    Some(Address { host: host.to_owned(), port: port.parse().ok()? })
}

fn cause(error: &RedisError) -> String {
    match error.kind() {
        _ if error.is_timeout() => "no reply in time".to_owned(),
        // The parser's own message may quote stored values.
        ErrorKind::Parse => "the reply is not in Redis's protocol".to_owned(),
        _ => without_arguments(&error.to_string()).to_owned(),
    }
}

/// Redis repeats the arguments of a command that it does not know.
fn without_arguments(message: &str) -> &str {
    message.split_once(", with args").map_or(message, |(start, _)| start)
}
