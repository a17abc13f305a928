//! The error type of the commands.

use std::fmt::Display;
use std::io;

use remanent_api::Code;
use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the same codes and JSON form as the server's.
#[derive(Debug, Serialize)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { code: Code::InvalidInput, message: message.into() }
    }

    /// `action` completes "could not …".
    pub fn io(action: impl Display, cause: io::Error) -> Self {
        Self { code: Code::Io, message: format!("could not {action}: {cause}") }
    }
}

impl From<remanent::Error> for Error {
    fn from(error: remanent::Error) -> Self {
        remanent_api::Error::from(error).into()
    }
}

impl From<remanent_api::Error> for Error {
    fn from(error: remanent_api::Error) -> Self {
        Self { code: error.code, message: error.message }
    }
}
