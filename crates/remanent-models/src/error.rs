//! Model errors.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of loading or running a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be loaded or run. Each message names the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is not a known model, a Hugging Face id or a folder.
    #[error(
        "unknown model `{model}`: use {known}, the `owner/name` of a BERT model on Hugging Face, or a folder that exists"
    )]
    UnknownModel {
        /// The name that was asked for.
        model: String,
        /// The short names that would do, as a list for people to read.
        known: String,
    },

    /// The model is not in the cache and could not be fetched.
    #[error("could not fetch {model}: {reason}")]
    Unavailable {
        /// Its Hugging Face id.
        model: String,
        /// The cause, and what to do about it.
        reason: String,
    },

    /// One of the model's files is missing, damaged or of an unsupported kind.
    #[error("cannot use {}: {reason}", path.display())]
    Invalid {
        /// The file or folder at fault.
        path: PathBuf,
        /// The cause, and what to do about it.
        reason: String,
    },

    /// An [`Endpoint`](crate::Endpoint)'s settings cannot work.
    #[error("cannot use the model endpoint: {reason}")]
    Endpoint {
        /// The setting at fault, and what to do about it.
        reason: String,
    },

    /// A model server failed. The message holds no key and none of the input.
    #[error("{host} {reason}")]
    #[non_exhaustive]
    Remote {
        /// The server's host, and its port if the URL gives one.
        host: String,
        /// The HTTP status, if the server answered with one that is not a success.
        status: Option<u16>,
        /// What happened, with the provider's error code, and what to do about it.
        reason: String,
        /// See [`Error::is_outage`].
        outage: bool,
    },
}

impl Error {
    /// Whether no input could succeed now, as after a refused connection, a timeout, a rate limit
    /// or a bad key. If not, this input may be at fault, and another is worth trying.
    pub fn is_outage(&self) -> bool {
        !matches!(self, Self::Remote { outage: false, .. })
    }

    pub(crate) fn endpoint(reason: impl Into<String>) -> Self {
        Self::Endpoint { reason: reason.into() }
    }

    /// A file that cannot be read as what it claims to be.
    pub(crate) fn damaged(path: &Path, cause: impl Display) -> Self {
        let reason = format!(
            "{cause}; replace the file, or delete it if it is in Hugging Face's cache, to fetch it again"
        );
        Self::Invalid { path: path.into(), reason }
    }

    /// A valid file that describes a model which this crate cannot run.
    pub(crate) fn unsupported(path: &Path, cause: impl Display) -> Self {
        Self::Invalid { path: path.into(), reason: format!("{cause}; choose another model") }
    }
}
