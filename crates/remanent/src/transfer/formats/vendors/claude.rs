//! A conversation from Claude's export: a list under `chat_messages`, which may name parents.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::branch::{self, Node};
use super::{Thread, Turn, id, items, time};
use crate::model::{Limits, NewMessage, Role};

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

    let turns = branch.into_iter().map(|index| &messages[index]).flat_map(|source| {
        let said = message(source).transpose();
        let said = said.map(|message| Turn { id: id(source.get("uuid")), message });
        said.into_iter().chain(attachments(source, limits))
    });
    Thread {
        id: id(record.get("uuid")),
        title: record.get("name").and_then(Value::as_str),
        created: record.get("created_at").and_then(|value| time(value).ok()?),
        turns: turns.collect(),
    }
}

fn message(source: &Value) -> Result<Option<NewMessage>, String> {
    if !source.is_object() {
        return Err("an item of `chat_messages` is not an object".into());
    }
    let blocks = items(&source["content"]);
    let is_text = |block: &&Value| block["type"] == "text";
    let mut paragraphs: Vec<_> =
        blocks.iter().filter(is_text).filter_map(|block| block["text"].as_str()).collect();
    // Beside other blocks, `text` mixes in reasoning, injected memories and placeholders.
    let has_other_blocks = !blocks.iter().all(|block| is_text(&block));
    if !has_other_blocks && paragraphs.iter().all(|paragraph| paragraph.trim().is_empty()) {
        paragraphs.extend(source["text"].as_str());
    }

    let files: Vec<_> =
        items(&source["files"]).iter().map(|file| json!({"type": "file", "file": file})).collect();
    let mut parts = Vec::new();
    if !files.is_empty() || has_other_blocks {
        parts.extend(blocks.iter().cloned().chain(files));
    }
    let Some(mut message) = super::message(&paragraphs, parts) else { return Ok(None) };
    let sender = source["sender"].as_str().ok_or("`sender` is missing")?;
    message.role = sender.parse().map_err(|error| format!("`sender`: {error}"))?;
    message.time = time(&source["created_at"])?;
    Ok(Some(message))
}

/// Each attachment as a tool's message, or as several if it is long. So it can be searched, and is
/// not taken for the user's own words.
fn attachments(source: &Value, limits: &Limits) -> Vec<Turn> {
    let mut turns = Vec::new();
    for attachment in items(&source["attachments"]) {
        let fields = ["file_name", "extracted_content"].map(|it| attachment[it].as_str());
        let Some(whole) = super::message(&fields.map(Option::unwrap_or_default), Vec::new()) else {
            continue;
        };
        let time = time(&source["created_at"]).ok().flatten();
        for text in pieces(&whole.text, limits.text_bytes) {
            let id =
                id(source.get("uuid")).map(|id| format!("{id}-attachment-{}", turns.len() + 1));
            let message = NewMessage::new("", text).role(Role::Tool).name("attachment");
            turns.push(Turn { id, message: Ok(NewMessage { time, ..message }) });
        }
    }
    turns
}

/// Cuts after a line where it can.
fn pieces(mut rest: &str, most_bytes: usize) -> impl Iterator<Item = &str> {
    let pieces = std::iter::from_fn(move || {
        let fitting = rest.floor_char_boundary(most_bytes).max(rest.chars().next()?.len_utf8());
        let line = rest[..fitting].rfind('\n').filter(|_| fitting < rest.len());
        let piece;
        (piece, rest) = rest.split_at(line.map_or(fitting, |at| at + 1));
        Some(piece)
    });
    pieces.filter(|piece| !piece.trim().is_empty())
}
