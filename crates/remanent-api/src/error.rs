//! Error codes and their HTTP statuses.

use std::{fmt, io};

use remanent::ErrorKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of an operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed call. Its message names the field or the limit at fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What a program can act on.
    pub code: Code,
    /// The cause, for people.
    pub message: String,
}

macro_rules! codes {
    ($($code:ident $status:literal $meaning:literal,)*) => {
        /// What kind of failure it is. Later releases may add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[schemars(rename = "ErrorCode")]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $code,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$code),*];

            /// Returns the HTTP status.
            pub fn status(self) -> u16 {
                match self {
                    $(Self::$code => $status,)*
                }
            }

            /// Returns the code's description.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$code => $meaning,)*
                }
            }
        }
    };
}

codes! {
    InvalidInput 400 "The input is wrong or over a limit. Nothing was changed.",
    Unauthorized 401 "The key is missing, unknown or revoked.",
    Forbidden 403 "The key does not allow this, or the request comes from another site's page.",
    NotFound 404 "The route, or what the request names, does not exist.",
    MethodNotAllowed 405 "The route does not take this method.",
    RequestTimeout 408 "The request's body stopped arriving. An import keeps what came before.",
    AlreadyExists 409 "The id is taken. Nothing was changed.",
    ConditionFailed 409 "A conditional write found something else. Nothing was changed.",
    TooLarge 413 "The request as a whole is over a limit. Nothing was changed.",
    Busy 429 "Too much is in hand. Nothing was changed, so send it again shortly.",
    Internal 500 "A fault in Remanent.",
    Store 500 "The store is damaged, or failed in another way.",
    NewerFormat 500 "A later release wrote the store.",
    Worker 500 "A worker of your own failed.",
    Io 500 "A file or a stream could not be read or written.",
    Model 502 "A model that the call needs is not configured, or could not be loaded or run.",
    Unavailable 503 "The store or a model's server is out of reach. A write may have been applied.",
    StoreFull 507 "The store has no room. Nothing was changed.",
}

impl Error {
    /// An error with this code.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// An error in the input.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidInput, message)
    }

    /// An I/O error. `action` completes "could not …".
    pub fn io(action: impl fmt::Display, cause: io::Error) -> Self {
        Self::new(Code::Io, format!("could not {action}: {cause}"))
    }

    /// `what` completes "there is no …".
    pub(crate) fn not_found(what: &str) -> Self {
        Self::new(Code::NotFound, format!("there is no {what}"))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<remanent::Error> for Error {
    fn from(error: remanent::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::InvalidInput => Code::InvalidInput,
            ErrorKind::Forbidden => Code::Forbidden,
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::AlreadyExists => Code::AlreadyExists,
            ErrorKind::Unavailable => Code::Unavailable,
            ErrorKind::StoreFull => Code::StoreFull,
            ErrorKind::ConditionFailed => Code::ConditionFailed,
            ErrorKind::NewerFormat => Code::NewerFormat,
            ErrorKind::Store => Code::Store,
            ErrorKind::Model => Code::Model,
            ErrorKind::Worker => Code::Worker,
            ErrorKind::Io => Code::Io,
            _ => Code::Internal,
        };
        Self::new(code, error.to_string())
    }
}
