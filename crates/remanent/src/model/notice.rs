//! Warnings from calls that succeeded.

use std::fmt;

use serde::Serialize;

/// Why a result may be poorer than it could be, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Notice {
    /// Which case it is.
    #[serde(rename = "code")]
    pub kind: NoticeKind,
    /// The same, for people.
    pub message: String,
}

/// The kinds of [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoticeKind {
    /// There is no embedding model, so messages are found by their words alone.
    KeywordsOnly,
    /// Some vectors are another model's, and are not used.
    ModelChanged,
    /// Some messages are waiting for their vectors.
    Unembedded,
    /// A deep recall went without the cross-encoder.
    NotReranked,
    /// The user has no messages and no facts.
    NoMessages,
    /// Some work failed. It stays queued, and is tried again later.
    Unfinished,
    /// Part of an LLM's reply made no sense, and was left out.
    IgnoredReply,
    /// One of MemoryScope's settings has no effect here.
    IgnoredSetting,
    /// Some stored messages cannot be read, and were passed over.
    Damaged,
    /// The search engine could not be used, so the built-in index was.
    SearchUnavailable,
}

impl Notice {
    pub(crate) fn new(kind: NoticeKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// `None` if no message was skipped.
    pub(crate) fn damaged(count: usize) -> Option<Self> {
        (count > 0).then(|| {
            let messages = counted(count as u64, "damaged message");
            let advice = "restore the store from a backup, or forget what is damaged";
            Self::new(NoticeKind::Damaged, format!("passed over {messages}: {advice}"))
        })
    }

    pub(crate) fn not_reranked(cause: impl fmt::Display) -> Self {
        Self::new(NoticeKind::NotReranked, format!("the rerank model was not used: {cause}"))
    }

    pub(crate) fn keywords_only(cause: impl fmt::Display) -> Self {
        let text = format!("recall uses keywords only, as there is no embedding model: {cause}");
        Self::new(NoticeKind::KeywordsOnly, text)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// "1 message", "2 messages".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
