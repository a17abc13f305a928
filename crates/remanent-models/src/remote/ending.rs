//! Why a chat completion ended, in any provider's words.

/// What a `finish_reason` says about the text before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The model finished.
    Whole,
    /// A token limit ended it.
    CutOff,
    /// A content filter stopped it.
    Filtered,
    /// The server gave up on it.
    Abandoned,
}

impl Ending {
    /// Reads a choice's `finish_reason`. An unknown reason counts as whole.
    pub fn of(choice: &serde_json::Value) -> Option<Self> {
        let reason = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty())?;
        // Gemini adds its own reason after a colon, and gateways pass that on alone, in capitals.
        let reason = reason.split(':').next()?.trim().to_ascii_lowercase();
        Some(match reason.trim_start_matches("image_") {
            "length" | "max_tokens" | "model_length" => Self::CutOff,
            "content_filter" | "safety" | "recitation" | "blocklist" | "prohibited_content"
            | "spii" | "language" => Self::Filtered,
            "error"
            | "abort"
            | "other"
            | "function_call_filter"
            | "malformed_function_call"
            | "malformed_response"
            | "unexpected_tool_call"
            | "too_many_tool_calls" => Self::Abandoned,
            _ => Self::Whole,
        })
    }
}
