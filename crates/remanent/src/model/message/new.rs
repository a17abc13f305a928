//! A message to be stored.

use remanent_json::{JsonArray, JsonObject, text};
use serde::Serialize;

use super::{Role, Time, message_size};
use crate::model::{Limits, RecordId, setters};

/// A message to store. Only `user` and `text` (or `parts`) are required.
///
/// Reading one from JSON is tolerant: it takes `content` for `text`, keys in any case, numeric ids and the
/// like, and keeps unknown keys in `metadata`.
///
/// ```
/// use remanent::{NewMessage, Role};
///
/// let message = NewMessage::new("ana", "Try the 7:40 train.").conversation("c1").role(Role::Assistant);
/// assert_eq!(message.conversation.as_deref(), Some("c1"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct NewMessage {
    /// Whose memory it goes into.
    pub user: String,
    /// The conversation that it belongs to. Default: `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// Its id within the conversation. Writing an id again replaces that message. Default: a new id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Which side it comes from.
    #[cfg_attr(feature = "schema", schemars(default))]
    pub role: Role,
    /// Who spoke.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When it was said. Default: the time of receipt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// What was said. If empty, it is taken from the text parts.
    #[cfg_attr(feature = "schema", schemars(default))]
    pub text: String,
    /// Structured content, such as tool calls and files, which comes back unchanged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<JsonArray>,
    /// The agent that took part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Your own data, which comes back unchanged.
    #[serde(skip_serializing_if = "JsonObject::is_empty")]
    #[cfg_attr(feature = "schema", schemars(default))]
    pub metadata: JsonObject,
    /// When it is deleted by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    /// What was recalled for this reply: a recall's `included`. Forgetting one of those redacts it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(default))]
    pub exposed_to: Vec<RecordId>,
    /// The messages and facts that it was made from. Forgetting one of those erases it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(default))]
    pub derived_from: Vec<RecordId>,
}

impl NewMessage {
    /// A message for `user`'s memory, with every other field at its default.
    pub fn new(user: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            user: user.into(),
            conversation: None,
            id: None,
            role: Role::default(),
            name: None,
            time: None,
            text: text.into(),
            parts: None,
            agent: None,
            metadata: JsonObject::new(),
            expires_at: None,
            exposed_to: Vec::new(),
            derived_from: Vec::new(),
        }
    }

    setters! {
        /// Sets the conversation.
        conversation(conversation: impl Into<String>) { conversation = Some(conversation.into()) }
        /// Sets the id.
        id(id: impl Into<String>) { id = Some(id.into()) }
        /// Sets the role.
        role(role: Role) { role = role }
        /// Sets who spoke.
        name(name: impl Into<String>) { name = Some(name.into()) }
        /// Sets when it was said.
        time(time: Time) { time = Some(time) }
        /// Sets the structured content.
        parts(parts: impl Into<JsonArray>) { parts = Some(parts.into()) }
        /// Sets the expiry.
        expires_at(time: Time) { expires_at = Some(time) }
        /// Names what was recalled for this reply.
        exposed_to(records: impl Into<Vec<RecordId>>) { exposed_to = records.into() }
        /// Names what it was made from.
        derived_from(records: impl Into<Vec<RecordId>>) { derived_from = records.into() }
        /// Sets the agent.
        agent(agent: impl Into<String>) { agent = Some(agent.into()) }
        /// Sets the metadata.
        metadata(metadata: impl Into<JsonObject>) { metadata = metadata.into() }
    }

    /// Fills an empty text from the parts, and checks the message against `limits`.
    /// Calling it again changes nothing.
    pub(crate) fn prepare(&mut self, limits: &Limits) -> Result<(), String> {
        limits.check_id("user", &self.user)?;
        // Blank labels are dropped, as in JSON input, so that an export imports unchanged.
        for label in [&mut self.name, &mut self.agent] {
            label.take_if(|label| label.trim().is_empty());
        }
        for (field, value) in [
            ("conversation", &self.conversation),
            ("id", &self.id),
            ("name", &self.name),
            ("agent", &self.agent),
        ] {
            value.as_ref().map_or(Ok(()), |value| limits.check_id(field, value))?;
        }
        RecordId::check_all(&self.exposed_to, "exposed_to", limits)?;
        RecordId::check_all(&self.derived_from, "derived_from", limits)?;

        let parts = self.parts.as_ref().map_or("[]", JsonArray::text);
        if self.text.is_empty() {
            self.text = text_of(parts);
        }
        // A streaming reply may be stored before its first part.
        let is_begun = self.role == Role::Assistant && self.parts.is_some();
        if self.text.trim().is_empty() && parts == "[]" && !is_begun {
            return Err("`text` is empty, and there are no `parts`".into());
        }
        limits.check_text("text", &self.text)?;
        limits.check_depth("parts", parts)?;
        limits.check_depth("metadata", self.metadata.text())?;

        let size = message_size(&self.text, self.parts.as_ref(), &self.metadata);
        if size > limits.message_bytes {
            return Err(format!(
                "`text`, `parts` and `metadata` come to {size} bytes, over the limit of {} \
                 (message_bytes)",
                limits.message_bytes
            ));
        }
        Ok(())
    }
}

/// The text parts, one per line. Reasoning and tool calls are left out.
fn text_of(parts: &str) -> String {
    let texts = text::items(parts).filter_map(|part| {
        let words = || text::member(part, "text");
        match text::member(part, "type").and_then(text::string).as_deref() {
            None => text::string(part).or_else(|| text::string(words()?)),
            Some("text" | "input_text" | "output_text") => {
                let words = words()?;
                text::string(text::member(words, "value").unwrap_or(words))
            }
            Some(_) => None,
        }
    });
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_comes_from_the_text_parts_which_stay_unchanged() {
        let parts = vec![
            json!({"type": "reasoning", "text": "Hmm."}),
            json!({"type": "text", "text": "High tide"}),
            json!({"type": "tool-tides", "input": {"port": "Leith"}}),
            json!("is at six."),
        ];
        let mut message = NewMessage::new("ana", "").parts(parts.clone());
        message.prepare(&Limits::default()).unwrap();
        assert_eq!(message.text, "High tide\nis at six.");
        assert_eq!(message.parts.unwrap(), parts);
    }

    #[test]
    fn faults_name_the_field_and_the_limit_but_not_the_text() {
        let limits = Limits {
            id_bytes: 4,
            text_bytes: 8,
            message_bytes: 20,
            json_depth: 4,
            ..Limits::default()
        };
        let valid = || NewMessage::new("ana", "secret");
        assert_eq!(valid().parts(vec![json!([[1]])]).prepare(&limits), Ok(()));
        for (mut message, expected) in [
            (NewMessage::new("", "secret"), "`user` is empty"),
            (valid().conversation(""), "`conversation` is empty"),
            (valid().id("12345"), "`id` is 5 bytes, over the limit of 4 (id_bytes)"),
            (valid().agent("12345"), "`agent` is 5 bytes"),
            (NewMessage::new("ana", " \n"), "`text` is empty"),
            (NewMessage::new("ana", "").parts(vec![]), "`text` is empty"),
            (NewMessage::new("ana", "secret!!!"), "limit of 8 (text_bytes)"),
            (NewMessage::new("ana", "").parts(vec![json!("secret!!!")]), "(text_bytes)"),
            (valid().parts(vec![json!("secret secret")]), "limit of 20 (message_bytes)"),
            (valid().parts(vec![json!([[[1]]])]), "`parts` is nested over the limit of 4"),
        ] {
            let error = message.prepare(&limits).unwrap_err();
            assert!(error.contains(expected) && !error.contains("secret"), "{error}");
        }
    }
}
