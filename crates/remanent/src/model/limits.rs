//! The sizes beyond which input is refused.

use remanent_json::{JsonObject, text};
use serde::Deserialize;
use smart_default::SmartDefault;

/// The largest input that is accepted. Anything larger is refused, never truncated.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in a user, conversation, message or agent id, or in a speaker's name. Default: 512.
    #[default(512)]
    pub id_bytes: usize,
    /// Bytes in a query. Default: 64 KiB.
    #[default(64 << 10)]
    pub query_bytes: usize,
    /// Bytes in a message's text. Default: 1 MiB.
    #[default(1 << 20)]
    pub text_bytes: usize,
    /// Bytes in a message's text, parts and metadata together. Default: 16 MiB.
    #[default(16 << 20)]
    pub message_bytes: usize,
    /// Messages in one write. Default: 10,000.
    #[default(10_000)]
    pub messages_per_request: usize,
    /// Items in one page of results. Default: 1,000.
    #[default(1_000)]
    pub page_size: usize,
    /// Bytes in a file. Default: 64 MiB.
    #[default(64 << 20)]
    pub file_bytes: usize,
    /// Bytes in a file's path. Default: 4,096.
    #[default(4096)]
    pub path_bytes: usize,
    /// Levels of nesting in a message, the message itself being the first. Default: 64.
    #[default(64)]
    pub json_depth: usize,
    /// Bytes in a request's JSON. Default: 64 MiB.
    #[default(64 << 20)]
    pub request_bytes: usize,
    /// Values in a request's JSON, each of which takes memory however short it is. Default: 2,000,000.
    #[default(2_000_000)]
    pub request_values: usize,
}

impl Limits {
    /// Refuses an id that is empty or too long. The error calls it `field`.
    pub(crate) fn check_id(&self, field: &str, value: &str) -> Result<(), String> {
        if value.is_empty() {
            return Err(format!("`{field}` is empty"));
        }
        check_size(field, value.len(), self.id_bytes, "id_bytes")
    }

    pub(crate) fn check_text(&self, field: &str, text: &str) -> Result<(), String> {
        check_size(field, text.len(), self.text_bytes, "text_bytes")
    }

    pub(crate) fn check_query(&self, text: &str) -> Result<(), String> {
        if text.trim().is_empty() {
            return Err("`query` is empty".into());
        }
        check_size("query", text.len(), self.query_bytes, "query_bytes")
    }

    /// Refuses a caller's own data that is deeper or larger than a message's may be.
    pub(crate) fn check_json(&self, field: &str, data: &JsonObject) -> Result<(), String> {
        self.check_depth(field, data.text())?;
        check_size(field, data.text().len(), self.message_bytes, "message_bytes")
    }

    /// `json` is the value of `field`, so its record counts as one more level.
    pub(crate) fn check_depth(&self, field: &str, json: &str) -> Result<(), String> {
        let most = self.json_depth;
        if text::depth(json) >= most.max(2) {
            return Err(format!("`{field}` is nested over the limit of {most} (json_depth)"));
        }
        Ok(())
    }

    /// Refuses more `items` than one write may hold.
    pub(crate) fn check_count(&self, items: &str, count: usize) -> Result<(), String> {
        let most = self.messages_per_request;
        if count > most {
            return Err(format!("there are over {most} {items} (messages_per_request)"));
        }
        Ok(())
    }
}

fn check_size(field: &str, size: usize, most: usize, limit: &str) -> Result<(), String> {
    if size > most {
        return Err(format!("`{field}` is {size} bytes, over the limit of {most} ({limit})"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_override_single_limits_and_typos_are_refused() {
        let limits: Limits = serde_json::from_str(r#"{"page_size": 5}"#).unwrap();
        assert_eq!(limits, Limits { page_size: 5, ..Limits::default() });
        assert!(serde_json::from_str::<Limits>(r#"{"pagesize": 5}"#).is_err());
    }

    #[test]
    fn ids_are_measured_in_bytes() {
        let limits = Limits { id_bytes: 4, ..Limits::default() };
        assert_eq!(limits.check_id("user", "éé"), Ok(()));
        assert_eq!(limits.check_id("user", "").unwrap_err(), "`user` is empty");
        assert_eq!(
            limits.check_id("user", "ééa").unwrap_err(),
            "`user` is 5 bytes, over the limit of 4 (id_bytes)"
        );
    }
}
