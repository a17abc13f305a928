//! The ways in which servers that follow OpenAI differ, as learned from their errors.

use crate::Provider;
use crate::remote::transport::Failure;

const UNKNOWN: [&str; 6] =
    ["unsupported", "not supported", "unrecognized", "unknown", "not permitted", "unexpected"];
const FORMAT: [&str; 7] = [
    "response_format",
    "response format",
    "schema",
    "json_object",
    "json mode",
    "structured output",
    "grammar",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dialect {
    pub json_mode: JsonMode,
    /// The other of `max_tokens` and `max_completion_tokens`, once one was refused.
    pub token_limit: Option<&'static str>,
    /// Whether a stream may be asked for its usage.
    pub stream_options: bool,
    /// DashScope's models think only in a stream, and not in JSON mode.
    pub stop_thinking: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonMode {
    Schema,
    Object,
    /// Only the prompt asks for JSON.
    Off,
}

impl Dialect {
    pub fn of(provider: Provider) -> Self {
        Self {
            json_mode: JsonMode::Schema,
            token_limit: None,
            stream_options: true,
            stop_thinking: provider == Provider::DashScope,
        }
    }

    /// Returns dialects that the server might accept, likeliest first. None undoes another, so the
    /// retries end.
    pub fn fallbacks(self, failure: &Failure) -> impl Iterator<Item = Self> {
        let about = |name| failure.rejects_with(&[name]);
        let rename = |from, to| {
            (self.token_limit.is_none() && about(from) && failure.rejects_with(&UNKNOWN))
                .then_some(Self { token_limit: Some(to), ..self })
        };
        let json_mode = match self.json_mode {
            JsonMode::Schema => JsonMode::Object,
            JsonMode::Object | JsonMode::Off => JsonMode::Off,
        };
        let fallbacks = [
            rename("max_tokens", "max_completion_tokens"),
            rename("max_completion_tokens", "max_tokens"),
            about("stream_options").then_some(Self { stream_options: false, ..self }),
            about("enable_thinking").then_some(Self { stop_thinking: false, ..self }),
            failure.rejects_with(&FORMAT).then_some(Self { json_mode, ..self }),
        ];
        fallbacks.into_iter().flatten()
    }
}
