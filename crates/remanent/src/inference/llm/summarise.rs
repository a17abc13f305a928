//! Asks the LLM to summarise a conversation's earlier turns.

use remanent_text::estimate_tokens;
use serde_json::json;

use super::reply::{Field, Kind, Shape};
use super::{LlmClient, format_time};
use crate::model::{Error, ErrorKind, Message, Result};

const POINTS: Shape = Shape {
    list: "points",
    fields: &[Field {
        name: "point",
        kind: Kind::Text,
        meaning: ["one point of the whole new summary", "更新后的完整摘要中的一个要点"],
    }],
    main: "point",
    lines: &[],
};

impl LlmClient<'_> {
    /// Returns the summary updated with the messages, one point per line.
    pub fn summarise(
        &self,
        summary: &str,
        messages: &[(&Message, String)],
        most_tokens: usize,
    ) -> Result<String> {
        let messages = messages.iter().map(|(message, text)| {
            let said = format_time(message.time, self.language);
            json!({ "role": message.role, "name": message.name, "said": said, "text": text })
        });
        let input = json!({
            "summary": Vec::from_iter(summary.lines()),
            "messages": Vec::from_iter(messages),
        });
        let rows = self.ask("summarise", &POINTS, input)?;
        let points: Vec<_> = rows.iter().filter_map(|row| row.text("point")).collect();
        let text = if points.is_empty() { summary.into() } else { points.join("\n") };
        if estimate_tokens(&text) > most_tokens {
            let cause = format!("the LLM's summary is over {most_tokens} tokens");
            return Err(Error::new(ErrorKind::Model, cause));
        }
        Ok(text)
    }
}
