//! A conversation from Claude's export: a list under `chat_messages`, which may name parents.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::branch::{self, Node};
use super::{Thread, Turn, id, items, time};
use crate::model::{Limits, NewMessage};

/// The parent of a first message.
const NO_PARENT: &str = "00000000-0000-4000-8000-000000000000";

pub(super) fn read<'a>(
    record: &'a Map<String, Value>,
    messages: &[Value],
    limits: &Limits,
) -> Thread<'a> {
    let positions: HashMap<_, _> =
        messages.iter().zip(0..).filter_map(|(m, at)| Some((id(m.get("uuid"))?, at))).collect();
    let position = |uuid: Option<&Value>| positions.get(&id(uuid)?).copied();
    let is_tree = messages.iter().any(|m| position(m.get("parent_message_uuid")).is_some());
    let branch = if is_tree {
        let node = |(at, message): (usize, &Value)| Node {
            parent: match &message["parent_message_uuid"] {
                parent if parent == NO_PARENT => None,
                // Without a known parent, it follows the message before it, so that none is lost.
                parent => position(Some(parent)).or(at.checked_sub(1)),
            },
            time: time(&message["created_at"]).ok().flatten(),
        };
        let nodes: Vec<_> = messages.iter().enumerate().map(node).collect();
        branch::follow(&nodes, position(record.get("current_leaf_message_uuid")))
    } else {
        (0..messages.len()).collect()
    };

    let turns = branch.into_iter().map(|index| &messages[index]).filter_map(|source| {
        Some(Turn { id: id(source.get("uuid")), message: message(source, limits).transpose()? })
    });
    Thread {
        id: id(record.get("uuid")),
        title: record.get("name").and_then(Value::as_str),
        created: record.get("created_at").and_then(|value| time(value).ok()?),
        turns: turns.collect(),
    }
}

fn message(source: &Value, limits: &Limits) -> Result<Option<NewMessage>, String> {
    if !source.is_object() {
        return Err("an item of `chat_messages` is not an object".into());
    }
    let blocks = items(&source["content"]);
    let is_text = |block: &&Value| block["type"] == "text";
    let mut paragraphs: Vec<_> =
        blocks.iter().filter(is_text).filter_map(|block| block["text"].as_str()).collect();
    // Beside blocks, `text` is only a rendering of them, with placeholders for tool calls.
    if paragraphs.iter().all(|paragraph| paragraph.trim().is_empty()) {
        paragraphs.extend(source["text"].as_str());
    }

    let mut files = Vec::new();
    let mut size: usize = paragraphs.iter().map(|paragraph| paragraph.len() + 2).sum();
    for attachment in items(&source["attachments"]) {
        let name = attachment["file_name"].as_str().unwrap_or_default();
        let words = attachment["extracted_content"].as_str().unwrap_or_default();
        let grown = size + name.len() + words.len() + 4;
        // One too long for the text is kept as a part, rather than have the message refused.
        if grown <= limits.text_bytes {
            paragraphs.extend([name, words]);
            size = grown;
        } else {
            files.push(json!({"type": "file", "file": attachment}));
        }
    }
    files.extend(items(&source["files"]).iter().map(|file| json!({"type": "file", "file": file})));

    let mut parts = Vec::new();
    if !files.is_empty() || !blocks.iter().all(|block| is_text(&block)) {
        parts.extend(blocks.iter().cloned().chain(files));
    }
    let Some(mut message) = super::message(&paragraphs, parts) else { return Ok(None) };
    let sender = source["sender"].as_str().ok_or("`sender` is missing")?;
    message.role = sender.parse().map_err(|error| format!("`sender`: {error}"))?;
    message.time = time(&source["created_at"])?;
    Ok(Some(message))
}
