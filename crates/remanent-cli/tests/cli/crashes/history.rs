//! One user's random writes, and what the store must hold after them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::served::Served;

const CHAT: &str = "chat";

/// All of a user's data, as the HTTP API returns it.
#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    /// By conversation and id.
    messages: BTreeMap<(String, String), String>,
    conversations: BTreeSet<String>,
    log: String,
    note: Option<String>,
}

pub struct History {
    user: String,
    random: Rng,
    pub acknowledged: usize,
    state: State,
    /// The state if the unacknowledged write was applied.
    in_flight: Option<State>,
}

impl History {
    pub fn new(user: String, seed: u64) -> Self {
        let (random, state) = (Rng::with_seed(seed), State::default());
        Self { user, random, acknowledged: 0, state, in_flight: None }
    }

    /// Makes a random write, and returns whether it was acknowledged. If not, do not call it again.
    pub fn write(&mut self, server: &Served) -> bool {
        let mut next = self.state.clone();
        let (route, body) = self.choose(&mut next);
        match server.send(&route, &body) {
            Ok(_) => (self.state, self.acknowledged) = (next, self.acknowledged + 1),
            Err(ureq::Error::StatusCode(status)) if status != 503 => panic!("{route}: {status}"),
            Err(_) => self.in_flight = Some(next),
        }
        self.in_flight.is_none()
    }

    fn choose(&mut self, next: &mut State) -> (String, Value) {
        let (user, turn) = (&self.user, self.acknowledged);
        let said = next.messages.keys().filter(|(conversation, _)| conversation == CHAT);
        let mut said: Vec<_> = said.map(|(_, id)| id.clone()).collect();
        self.random.shuffle(&mut said);
        let (open, kind) = (next.conversations.first().cloned(), self.random.u8(..10));
        let mut batch = |conversation: &str, role: &str, ids: Vec<String>| -> Vec<Value> {
            let message = |id: String| {
                let text = format!("I own a boat called Hull{turn}x{id}.");
                next.messages.insert((conversation.into(), id.clone()), text.clone());
                json!({ "user": user, "conversation": conversation, "id": id, "role": role, "text": text })
            };
            ids.into_iter().map(message).collect()
        };
        let new_ids = ["a", "b", "c"].map(|part| format!("{turn}{part}")).to_vec();
        match (kind, open) {
            (0, _) if said.len() > 1 => {
                let rewritten = batch(CHAT, "user", said[..2].to_vec());
                ("POST /v1/messages".into(), json!({ "messages": rewritten }))
            }
            (1, _) if !said.is_empty() => {
                next.messages.remove(&(CHAT.into(), said[0].clone()));
                let what = json!({ "user": user, "conversation": CHAT, "message": said[0] });
                ("POST /v1/forget".into(), what)
            }
            (2, _) => {
                let line = format!("{turn:0>2000}\n");
                next.log.push_str(&line);
                (
                    "POST /v1/file/append".into(),
                    json!({ "space": user, "path": "log", "content": line }),
                )
            }
            (3, _) => {
                next.note = Some(format!("note {turn}"));
                ("PUT /v1/working-memory".into(), json!({ "user": user, "content": next.note }))
            }
            (4..=6, None) => {
                let id = format!("{user}-{turn}");
                next.conversations.insert(id.clone());
                ("POST /v1/conversations".into(), json!({ "id": id, "user": user }))
            }
            (4 | 5, Some(id)) => {
                let messages = batch(&id, "assistant", new_ids);
                let body = json!({ "conversation": id, "messages": messages });
                ("POST /v1/conversation/messages".into(), body)
            }
            (6, Some(id)) => {
                next.conversations.remove(&id);
                next.messages.retain(|(conversation, _), _| *conversation != id);
                (format!("DELETE /v1/conversation?id={id}"), Value::Null)
            }
            _ => ("POST /v1/messages".into(), json!({ "messages": batch(CHAT, "user", new_ids) })),
        }
    }

    /// Checks that every acknowledged write is stored, and that the one in flight was atomic.
    pub fn check(&mut self, server: &Served) {
        let (user, text) = (&self.user, |value: &Value| value.as_str().unwrap().to_owned());
        let messages = server.items(&format!("/v1/messages?user={user}&limit=1000"));
        let message =
            |it: &Value| ((text(&it["conversation"]), text(&it["id"])), text(&it["text"]));
        let conversations = server.items(&format!("/v1/conversations?user={user}"));
        let log = format!("?space={user}&path=log");
        let has_log = server.get(&format!("/v1/file/exists{log}"))["exists"] == true;
        let note = server.get(&format!("/v1/working-memory?user={user}"));
        let found = State {
            messages: messages.iter().map(message).collect(),
            conversations: conversations.iter().map(|it| text(&it["id"])).collect(),
            log: if has_log {
                text(&server.get(&format!("/v1/file{log}"))["content"])
            } else {
                String::new()
            },
            note: note["content"].as_str().map(Into::into),
        };
        if self.in_flight.take().is_none_or(|applied| applied != found) {
            assert_eq!(found, self.state, "{user}");
        }
        self.state = found;
    }

    /// Checks that each message has exactly one fact, and that there are no other facts.
    pub fn check_facts(&self, server: &Served) {
        let facts = server.items(&format!("/v1/facts?user={}&status=all&limit=1000", self.user));
        let mut found: Vec<_> = facts.iter().map(|fact| fact["text"].as_str().unwrap()).collect();
        let said = self.state.messages.iter().filter(|((conversation, _), _)| conversation == CHAT);
        let mut said: Vec<_> = said.map(|(_, text)| text.as_str()).collect();
        found.sort_unstable();
        said.sort_unstable();
        assert_eq!(found, said, "{}", self.user);
    }
}
