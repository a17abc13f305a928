//! A conversation from ChatGPT's export: a tree of nodes under `mapping`.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::branch::{self, Node};
use super::{Thread, Turn, id, items, time};
use crate::model::{NewMessage, Role};

pub(super) fn read<'a>(record: &'a Map<String, Value>, mapping: &Map<String, Value>) -> Thread<'a> {
    let entries: Vec<_> = mapping.iter().collect();
    let positions: HashMap<_, _> = mapping.keys().zip(0..).collect();
    let position = |key: Option<&Value>| positions.get(&id(key)?).copied();
    let mut nodes: Vec<_> = mapping
        .values()
        .map(|node| Node {
            parent: position(node.get("parent")),
            time: time(&node["message"]["create_time"]).ok().flatten(),
        })
        .collect();
    // Each link is written from both ends, and either may be missing.
    for (parent, node) in mapping.values().enumerate() {
        for child in items(&node["children"]).iter().filter_map(|child| position(Some(child))) {
            nodes[child].parent.get_or_insert(parent);
        }
    }

    let branch = branch::follow(&nodes, position(record.get("current_node")));
    let turns = branch.into_iter().filter_map(|index| {
        let (key, node) = entries[index];
        let id = id(node["message"].get("id")).or_else(|| Some(key.clone()));
        Some(Turn { id, message: message(&node["message"]).transpose()? })
    });
    Thread {
        id: id(record.get("conversation_id")).or_else(|| id(record.get("id"))),
        title: record.get("title").and_then(Value::as_str),
        created: record.get("create_time").and_then(|value| time(value).ok()?),
        turns: turns.collect(),
    }
}

fn message(node: &Value) -> Result<Option<NewMessage>, String> {
    if node["metadata"]["is_visually_hidden_from_conversation"] == true {
        return Ok(None);
    }
    let Some(mut message) = content(&node["content"]) else { return Ok(None) };
    let role = node["author"]["role"].as_str().ok_or("`author.role` is missing")?;
    message.role = role.parse().map_err(|error| format!("`author.role`: {error}"))?;
    // A quotation from a file or a page, or a program's output, is not the user's speech.
    let kind = node["content"]["content_type"].as_str();
    if message.role == Role::User
        && kind.is_some_and(|it| !matches!(it, "text" | "multimodal_text"))
    {
        message.role = Role::Tool;
    }
    message.name = node["author"]["name"].as_str().map(str::to_owned);
    message.time = time(&node["create_time"])?;
    Ok(Some(message))
}

fn content(content: &Value) -> Option<NewMessage> {
    if let Some(parts) = content["parts"].as_array() {
        // An object is an image or a recording; a voice transcript is one with `text`.
        let words = parts.iter().filter_map(|part| part.as_str().or(part["text"].as_str()));
        let mut kept = Vec::new();
        if parts.iter().any(Value::is_object) {
            kept.extend(parts.iter().map(|part| match part {
                Value::String(text) => json!({"type": "text", "text": text}),
                other => other.clone(),
            }));
        }
        return super::message(&words.collect::<Vec<_>>(), kept);
    }
    // Code, its output, and quotes from the web.
    if let Some(text) =
        [content, &content["text"], &content["result"]].iter().find_map(|v| v.as_str())
    {
        return super::message(&[text], Vec::new());
    }
    match content["content_type"].as_str()? {
        // Settings and captions that ChatGPT repeats in every conversation.
        "text" | "user_editable_context" | "model_editable_context" | "reasoning_recap" => None,
        _ => super::message(&[], vec![content.clone()]),
    }
}
