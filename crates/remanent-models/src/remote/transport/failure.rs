//! Request failures, classified by cause and by whether to retry.

use std::io;
use std::time::Duration;

use serde_json::Value;

const TOO_LARGE: [&str; 10] = [
    "too large",
    "too long",
    "context length",
    "context_length",
    "context size",
    "batch size",
    "in one batch",
    "tokens per request",
    "input length",
    "must have less than",
];
const NO_QUOTA: [&str; 7] = [
    "insufficient_quota",
    "arrearage",
    "billing_error",
    "billing_hard_limit_reached",
    "billing_not_active",
    "blocked_api_access",
    "budget_exceeded",
];
const BAD_KEY: [&str; 4] =
    ["invalid_api_key", "invalidapikey", "authentication_error", "unauthenticated"];
const BARRED: [&str; 5] = [
    "failed_precondition",
    "permission_denied",
    "organization_restricted",
    "account_deactivated",
    "access_terminated",
];
/// How Gemini, Anthropic and xAI word a fault of the account, which they send as an ordinary 400.
const ABOUT_THE_ACCOUNT: [(&str, Category); 10] = [
    ("api_key_invalid", Category::BadKey),
    ("api key not valid", Category::BadKey),
    ("api key expired", Category::BadKey),
    ("pass a valid api key", Category::BadKey),
    ("incorrect api key", Category::BadKey),
    ("authorization header", Category::BadKey),
    ("credit balance is too low", Category::NoQuota),
    ("api usage limits", Category::NoQuota),
    ("organization has been disabled", Category::Barred),
    ("location is not supported", Category::Barred),
];
const NO_MODEL: [&str; 4] =
    ["model_not_found", "model not found", "model not exist", "invalid model"];

/// Not `Debug`, since it holds the server's message, which can repeat the input or the key.
pub(in crate::remote) struct Failure {
    pub cause: Cause,
    /// Whether the same request could succeed a little later.
    pub is_retryable: bool,
    /// The wait that the server asked for.
    pub retry_after: Option<Duration>,
}

pub(in crate::remote) enum Cause {
    /// No whole reply arrived.
    Network(String),
    /// The reply cannot be used.
    Reply(String),
    /// The variable that should hold the key is not set.
    NoKey(&'static str),
    ErrorReply(ErrorReply),
}

/// An error that the server sent.
pub(in crate::remote) struct ErrorReply {
    /// `None` for an error within a reply that began as a success.
    pub status: Option<u16>,
    pub code: Option<String>,
    /// The parameter that the server blames.
    pub param: Option<String>,
    pub category: Category,
    /// The whole error in lower case, to be searched and never shown.
    lowercase_body: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::remote) enum Category {
    Busy,
    Crashed,
    NoQuota,
    BadKey,
    /// The account is suspended, lacks billing, or is in a region that is not served.
    Barred,
    NotFound,
    Redirect,
    BadParameter,
    TooLarge,
    BadInput,
}

impl Failure {
    fn new(cause: Cause, is_retryable: bool) -> Self {
        Self { cause, is_retryable, retry_after: None }
    }

    pub fn no_key(variable: &'static str) -> Self {
        Self::new(Cause::NoKey(variable), false)
    }

    pub fn reply(fault: impl Into<String>) -> Self {
        Self::new(Cause::Reply(fault.into()), false)
    }

    pub fn disconnected() -> Self {
        Self::new(Cause::Network("hung up before the end of its reply".into()), true)
    }

    /// Reads an error in any provider's shape, or in none.
    pub fn refusal(status: Option<u16>, body: &str) -> Self {
        let reply: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini puts its error in an array.
        let reply = reply.get(0).unwrap_or(&reply);
        let error = reply.get("error").filter(|error| error.is_object()).unwrap_or(reply);
        let text = |name: &str| error[name].as_str().filter(|text| !text.is_empty());
        let code = ["code", "type", "error_type", "status"].into_iter().find_map(text);
        let named = |names: &[&str]| {
            let mut given = ["code", "type", "status"].into_iter().filter_map(text);
            given.any(|code| names.contains(&code.to_lowercase().as_str()))
        };
        let lowercase_body = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lowercase_body.contains(phrase));
        // Only its opening, since the rest of a message may quote the input.
        let message = text("message").or(text("error")).unwrap_or_default().to_lowercase();
        // Within a stream, llama.cpp and vLLM give the status as the code.
        let number = status.map(u64::from).or(error["code"].as_u64());
        let category = match number {
            // DashScope gives its limit on tokens a minute the code for an empty account.
            Some(429) if says(&["error-code#token-limit"]) => Category::Busy,
            _ if named(&NO_QUOTA) => Category::NoQuota,
            _ if named(&NO_MODEL) => Category::NotFound,
            _ if named(&BAD_KEY) => Category::BadKey,
            _ if named(&["unsupported_parameter", "unsupported_value", "unknown_parameter"]) => {
                Category::BadParameter
            }
            Some(300..=399) => Category::Redirect,
            Some(401 | 403 | 407) => Category::BadKey,
            _ if named(&BARRED) => Category::Barred,
            Some(402) => Category::NoQuota,
            Some(404 | 405 | 410 | 501) => Category::NotFound,
            Some(408 | 409 | 425 | 429 | 502..) => Category::Busy,
            Some(413) => Category::TooLarge,
            _ if NO_MODEL.iter().any(|start| message.starts_with(start)) => Category::NotFound,
            _ if says(&TOO_LARGE) => Category::TooLarge,
            Some(400..=499) => Category::BadInput,
            None if says(&["rate_limit", "overloaded", "throttling"]) => Category::Busy,
            _ => Category::Crashed,
        };
        let (code, param) = (code.map(String::from), text("param").map(String::from));
        let is_retryable = matches!(category, Category::Busy | Category::Crashed);
        let refusal = ErrorReply { status, code, param, category, lowercase_body };
        Self::new(Cause::ErrorReply(refusal), is_retryable)
    }

    /// Recognises a fault of the account by its words, unless they may be quoted from `request`.
    pub fn with_account_faults(mut self, request: &str) -> Self {
        if let Cause::ErrorReply(refusal) = &mut self.cause
            && matches!(refusal.category, Category::BadInput | Category::Crashed)
            && let Some(&(_, category)) = ABOUT_THE_ACCOUNT.iter().find(|(phrase, _)| {
                refusal.lowercase_body.contains(phrase) && !request.to_lowercase().contains(phrase)
            })
        {
            (refusal.category, self.is_retryable) = (category, false);
        }
        self
    }

    /// The error that a reply holds in spite of its status.
    pub fn within(reply: &Value) -> Option<Self> {
        let is_error = !reply["error"].is_null() || reply["object"] == "error";
        is_error.then(|| Self::refusal(None, &reply.to_string()))
    }

    /// Whether the server rejected the request with a message that has one of these phrases.
    pub fn rejects_with(&self, phrases: &[&str]) -> bool {
        use Category::{BadInput, BadParameter, Crashed};
        matches!(&self.cause, Cause::ErrorReply(refusal)
            if matches!(refusal.category, BadInput | BadParameter | Crashed)
                && phrases.iter().any(|phrase| refusal.lowercase_body.contains(phrase)))
    }

    pub fn is_too_large(&self) -> bool {
        matches!(&self.cause, Cause::ErrorReply(refusal) if refusal.category == Category::TooLarge)
    }

    pub fn is_outage(&self) -> bool {
        use Category::{BadInput, Crashed, TooLarge};
        match &self.cause {
            Cause::Network(_) | Cause::NoKey(_) => true,
            Cause::Reply(_) => false,
            Cause::ErrorReply(refusal) => {
                !matches!(refusal.category, BadInput | Crashed | TooLarge)
            }
        }
    }
}

impl Category {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Busy => "it is busy or down, so try again later",
            Self::Crashed => "see the server's log",
            Self::NoQuota => "the account is out of credit or quota",
            Self::BadKey => "check `api_key` or `api_key_env`, and its access to the model",
            Self::Barred => "it refuses the account, so check its billing, status and region",
            Self::NotFound => "check `model`, and `url`, which often ends in /v1",
            Self::Redirect => "redirects are not followed, so give the final address as `url`",
            Self::BadParameter => "the model does not take one of the `params`",
            Self::TooLarge => "the input is too large for the model",
            Self::BadInput => "it refuses the input or one of the `params`",
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionReset, TimedOut, UnexpectedEof, WouldBlock};
        use ureq::Timeout::{Connect, Resolve};
        let late = || Self::new(Cause::Network("timed out; try a longer `timeout`".into()), true);
        let cause = match error {
            ureq::Error::BodyExceedsLimit(limit) => {
                return Self::reply(format!("it is longer than {limit} bytes"));
            }
            ureq::Error::Timeout(Connect | Resolve) => "timed out".into(),
            ureq::Error::Timeout(_) => return late(),
            ureq::Error::Io(error) => match error.kind() {
                TimedOut | WouldBlock => return late(),
                BrokenPipe | ConnectionReset | UnexpectedEof => return Self::disconnected(),
                _ => error.to_string(),
            },
            other => remanent_http::cause(&other),
        };
        let is_certificate = cause.contains("certificate");
        let fix = match is_certificate {
            true => "install your network's certificate or point SSL_CERT_FILE at it",
            false => "check that it is running, `url` and any proxy",
        };
        Self::new(Cause::Network(format!("cannot be reached ({cause}); {fix}")), !is_certificate)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        ureq::Error::from(error).into()
    }
}
