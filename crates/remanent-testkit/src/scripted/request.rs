//! What a scripted server was asked.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use serde_json::Value;

/// A request to a [`Server`](super::Server).
#[derive(Clone, Debug)]
pub struct Request {
    /// The path, with any query.
    pub path: String,
    /// The headers, by their names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The body, or null if it is not JSON.
    pub body: Value,
    /// Its place among the server's requests, from 1.
    pub number: usize,
}

impl Request {
    /// The title of the schema that the reply must fit.
    pub fn schema_name(&self) -> Option<&str> {
        let format = &self.body["response_format"]["json_schema"];
        format["schema"]["title"].as_str().or(format["name"].as_str())
    }

    /// The text of the first system turn, or nothing.
    pub fn system(&self) -> &str {
        text(self.turns().iter().find(|turn| turn["role"] == "system"))
    }

    /// The text of the last turn, or nothing.
    pub fn last_turn(&self) -> &str {
        text(self.turns().last())
    }

    /// The texts to embed or rerank.
    pub fn inputs(&self) -> Vec<&str> {
        let lists = ["/input", "/texts", "/documents", "/input/documents"];
        let list = lists.iter().find_map(|list| self.body.pointer(list)?.as_array());
        list.into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub(super) fn turns(&self) -> &[Value] {
        self.body["messages"].as_array().map_or(&[], Vec::as_slice)
    }

    /// Reads a request, leaving its number at zero.
    pub(super) fn read(stream: impl Read) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let path = lines.next()?.split(' ').nth(1)?.to_owned();
        let headers: BTreeMap<_, _> = lines
            .map_while(|line| {
                let (name, value) = line.split_once(':')?;
                Some((name.to_lowercase(), value.trim().to_owned()))
            })
            .collect();
        let length = headers.get("content-length").map_or(Ok(0), |length| length.parse()).ok()?;
        let mut body = Vec::new();
        reader.take(length).read_to_end(&mut body).ok()?;
        Some(Self {
            path,
            headers,
            body: serde_json::from_slice(&body).unwrap_or_default(),
            number: 0,
        })
    }
}

pub(super) fn text(turn: Option<&Value>) -> &str {
    turn.and_then(|turn| turn["content"].as_str()).unwrap_or_default()
}
