//! Why a command failed.

use std::fmt::Display;
use std::io;

use remanent::ErrorKind;
use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with the same codes and JSON form as the library's.
#[derive(Debug, Serialize)]
pub struct Error {
    pub code: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { code: ErrorKind::InvalidInput, message: message.into() }
    }

    /// `action` completes "could not …".
    pub fn io(action: impl Display, cause: io::Error) -> Self {
        Self { code: ErrorKind::Io, message: format!("could not {action}: {cause}") }
    }
}

impl From<remanent::Error> for Error {
    fn from(error: remanent::Error) -> Self {
        Self { code: error.kind(), message: error.to_string() }
    }
}
