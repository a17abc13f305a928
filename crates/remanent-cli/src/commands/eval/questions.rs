//! Reads `questions.jsonl`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use remanent::{Hit, Time};
use remanent_api::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::console::Console;
use crate::input;

#[derive(Default)]
pub struct Questions {
    pub file: String,
    pub by_user: BTreeMap<String, Vec<Question>>,
    pub without_evidence: usize,
    pub bad_lines: usize,
}

pub struct Question {
    pub line: u64,
    pub text: String,
    pub now: Option<Time>,
    pub kind: Option<String>,
    pub evidence: Evidence,
}

/// The ids of the messages or conversations that answer a question. Never empty.
pub enum Evidence {
    Messages(BTreeSet<String>),
    Conversations(BTreeSet<String>),
}

impl Questions {
    /// Reads the file. Invalid lines are reported and skipped.
    pub fn read(path: &Path, console: &Console) -> Result<Self> {
        let mut questions = Self { file: path.display().to_string(), ..Self::default() };
        for (number, line) in input::numbered_lines(&input::read_file(path)?) {
            match parse(number as u64, line) {
                Ok(Some((user, new))) => questions.by_user.entry(user).or_default().push(new),
                Ok(None) => questions.without_evidence += 1,
                Err(cause) => {
                    console.error_at(&questions.file, Some(number as u64), &cause);
                    questions.bad_lines += 1;
                }
            }
        }
        if questions.by_user.is_empty() {
            return Err(Error::invalid(format!(
                "{} has no question with evidence in `messages` or `conversations`",
                questions.file
            )));
        }
        Ok(questions)
    }
}

impl Evidence {
    /// The share of the evidence that is among `hits`, from 0 to 1.
    pub fn share_in(&self, hits: &[Hit]) -> f64 {
        let (wanted, found): (_, BTreeSet<&String>) = match self {
            Self::Messages(ids) => (ids, hits.iter().map(|hit| &hit.id).collect()),
            Self::Conversations(ids) => (ids, hits.iter().flat_map(|h| &h.conversation).collect()),
        };
        wanted.iter().filter(|id| found.contains(id)).count() as f64 / wanted.len() as f64
    }
}

/// Returns the user and the question, or `None` if it has no evidence.
fn parse(line: u64, json: &str) -> Result<Option<(String, Question)>, String> {
    let fields = match serde_json::from_str(json) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Err("a question must be a JSON object".into()),
        Err(fault) => return Err(format!("not valid JSON at column {}", fault.column())),
    };
    let optional = |key| field(&fields, key).map(|value| scalar(key, value)).transpose();
    let required = |key| {
        let value = optional(key)?.filter(|value| !value.trim().is_empty());
        value.ok_or_else(|| format!("`{key}` is missing or empty"))
    };
    let (user, text, kind) = (required("user")?, required("question")?, optional("kind")?);
    let now = field(&fields, "now").map(Time::deserialize).transpose();
    let now = now.map_err(|cause| format!("`now`: {cause}"))?;
    let evidence = match (ids(&fields, "messages")?, ids(&fields, "conversations")?) {
        (ids, _) if !ids.is_empty() => Evidence::Messages(ids),
        (_, ids) if !ids.is_empty() => Evidence::Conversations(ids),
        _ => return Ok(None),
    };
    Ok(Some((user, Question { line, text, now, kind, evidence })))
}

fn field<'a>(fields: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    fields.get(key).filter(|value| !value.is_null())
}

fn ids(fields: &Map<String, Value>, key: &str) -> Result<BTreeSet<String>, String> {
    match field(fields, key) {
        Some(Value::Array(ids)) => ids.iter().map(|id| scalar(key, id)).collect(),
        lone => lone.into_iter().map(|id| scalar(key, id)).collect(),
    }
}

fn scalar(key: &str, value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("`{key}` takes only strings and numbers")),
    }
}
