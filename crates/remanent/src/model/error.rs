//! The library's one error type.

use serde::Serialize;

/// The result of a call to [`Memory`](crate::Memory).
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed call. Its message names the cause, and never quotes what a user said.
#[derive(Clone, Debug, thiserror::Error, Serialize)]
#[error("{message}")]
pub struct Error {
    #[serde(rename = "code")]
    kind: ErrorKind,
    message: String,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong or over a limit. Nothing was changed.
    InvalidInput,
    /// The handle is limited to [one user](crate::Memory::only_user), and the call needs more.
    Forbidden,
    /// What the call names does not exist.
    NotFound,
    /// The id is taken. Nothing was changed.
    AlreadyExists,
    /// The store, the search engine or a model's server is busy or unreachable. The same call may
    /// work later.
    Unavailable,
    /// The store is full.
    StoreFull,
    /// A conditional write found something other than it expected. Nothing was changed.
    ConditionFailed,
    /// A later release wrote the store.
    NewerFormat,
    /// The store is damaged, or failed in another way.
    Store,
    /// A model that the call needs could not be loaded or run.
    Model,
    /// A worker of your own failed.
    Worker,
    /// A file could not be read or written.
    Io,
}

impl Error {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// Puts `context` in front of the message.
    pub(crate) fn within(self, context: &str) -> Self {
        Self::new(self.kind, format!("{context}: {self}"))
    }

    pub(crate) fn no_thread(cause: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("could not start a thread: {cause}"))
    }

    pub(crate) fn no_llm() -> Self {
        Self::new(ErrorKind::Model, "this needs an LLM, and none is configured: set `llm`")
    }

    pub(crate) fn damaged(what: &str) -> Self {
        let text = format!("a stored {what} is damaged: restore the store from a backup");
        Self::new(ErrorKind::Store, text)
    }

    pub(crate) fn bad_cursor() -> Self {
        Self::invalid("`cursor` is not the `next` of an earlier page")
    }
}

#[doc(hidden)]
impl From<remanent_store::Error> for Error {
    fn from(error: remanent_store::Error) -> Self {
        use remanent_store::Error as Store;
        let kind = match error {
            Store::Location(_) => ErrorKind::InvalidInput,
            Store::Missing(_) => ErrorKind::NotFound,
            Store::Conflict | Store::Unavailable(_) => ErrorKind::Unavailable,
            Store::Forbidden(_) => ErrorKind::Forbidden,
            Store::Full(_) => ErrorKind::StoreFull,
            Store::NewerFormat { .. } => ErrorKind::NewerFormat,
            Store::Corrupt(_) | Store::Backend(_) => ErrorKind::Store,
        };
        Self::new(kind, error)
    }
}

#[doc(hidden)]
impl From<remanent_search::Error> for Error {
    fn from(error: remanent_search::Error) -> Self {
        use remanent_search::Error as Search;
        let kind = match &error {
            Search::Source(cause) => cause.downcast_ref().map_or(ErrorKind::Store, Self::kind),
            Search::Config(_) => ErrorKind::InvalidInput,
            _ if error.is_missing_index() => ErrorKind::NotFound,
            // One request was at fault, and others may do better.
            Search::Refused { status: 400, .. } => ErrorKind::Store,
            Search::Refused { .. } | Search::Unavailable(_) => ErrorKind::Unavailable,
        };
        Self::new(kind, error)
    }
}

#[doc(hidden)]
impl From<remanent_models::Error> for Error {
    fn from(error: remanent_models::Error) -> Self {
        let is_down = matches!(error, remanent_models::Error::Remote { .. }) && error.is_outage();
        let is_misconfigured = matches!(error, remanent_models::Error::Endpoint { .. });
        let kind =
            if is_down || is_misconfigured { ErrorKind::Unavailable } else { ErrorKind::Model };
        Self::new(kind, error)
    }
}
