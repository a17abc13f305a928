//! Errors of the search engine back end.

/// The result of a call to a search engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message has no secret, and nothing that a user said.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is wrong.
    #[error("{0}")]
    Config(String),
    /// The server is unreachable, or unusable in its present state.
    #[error("{0}")]
    Unavailable(String),
    /// The server rejected the request.
    #[error("the search engine at {host} answered {status}{}", explained(*status, kind))]
    Refused {
        /// Its host and port.
        host: String,
        /// The HTTP status.
        status: u16,
        /// The server's error type, if it gave one.
        kind: String,
    },
    /// The caller's [`Source`](crate::cluster::Source) failed.
    #[error("{0}")]
    Source(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Whether the index does not exist, or no longer does.
    pub fn is_missing_index(&self) -> bool {
        matches!(self, Self::Refused { kind, .. } if kind == "index_not_found_exception")
    }

    /// Whether the request itself was at fault.
    pub(crate) fn is_bad_request(&self) -> bool {
        matches!(self, Self::Refused { status: 400, .. })
    }

    /// Whether the error is transient, so that a retry may succeed.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(self, Self::Refused { status: 429 | 502..=504, .. })
    }
}

fn explained(status: u16, kind: &str) -> String {
    let kind = if kind.is_empty() { String::new() } else { format!(" ({kind})") };
    kind + match status {
        300..=399 => "; give the URL that it redirects to",
        401 => "; check `api_key`, or `user` and `password`",
        403 => "; check the account's privileges, and that the index is not read-only",
        413 => "; try a smaller `batch_size`",
        429 => "; it is overloaded, or its disk is full",
        _ => "",
    }
}
