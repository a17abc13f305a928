//! Storing messages, and waiting for the work that follows.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use http::Method;
use remanent::internal::DEFAULT_CONVERSATION;
use remanent::{MessageId, NewMessage, Notice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::route;
use crate::{Api, Code, Error, Operation, Result};

const MAX_WAIT_SECONDS: f64 = 300.0;
const MAX_WAITERS: usize = 64;

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::POST, "/v1/messages", "add_messages")
            .json(add, "Store messages, all or none of each user's"),
        route(Method::POST, "/v1/conversation/messages", "append_messages")
            .json(append, "Store messages in a conversation that was created"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AddMessages {
    messages: Vec<NewMessage>,
    /// Reply only once they are embedded and read for facts too, or at the deadline.
    #[serde(default)]
    wait: bool,
    /// The deadline, in seconds.
    #[serde(default = "default_wait")]
    #[schemars(range(min = 0, max = MAX_WAIT_SECONDS))]
    wait_seconds: f64,
    /// Makes it safe to send the request again: messages without ids get the same ones each time.
    /// The `Idempotency-Key` header does the same.
    idempotency_key: Option<String>,
}

fn default_wait() -> f64 {
    30.0
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AppendMessages {
    /// The conversation's id.
    conversation: String,
    messages: Vec<NewMessage>,
    /// As for `add_messages`.
    idempotency_key: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Added {
    /// Their ids, in the order given. They are durable.
    ids: Vec<String>,
    /// With `wait`, how many facts they gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    facts: Option<u64>,
    /// With `wait`, the ids whose work was not finished by the deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<Vec<String>>,
    /// With `wait`, the ids whose work failed. It is tried again.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<Vec<String>>,
    /// Why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<Notice>,
}

fn add(api: &Api, mut input: AddMessages) -> Result<Added> {
    if !(0.0..=MAX_WAIT_SECONDS).contains(&input.wait_seconds) {
        return Err(Error::invalid(format!("`wait_seconds` must be from 0 to {MAX_WAIT_SECONDS}")));
    }
    assign_ids(api, input.idempotency_key, &mut input.messages)?;
    if !input.wait {
        return Ok(Added { ids: api.memory.add(input.messages)?, ..Added::default() });
    }
    let waiter = api.waiters.join()?;
    let place = |it: &NewMessage| (it.user.clone(), it.conversation.clone());
    let places: Vec<_> = input.messages.iter().map(place).collect();
    let ids = api.memory.add(input.messages)?;
    let mut by_user: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ((user, conversation), id) in places.into_iter().zip(&ids) {
        let conversation = conversation.unwrap_or_else(|| DEFAULT_CONVERSATION.into());
        by_user.entry(user).or_default().push(MessageId::new(conversation, id));
    }
    let timeout = Duration::from_secs_f64(input.wait_seconds);
    let notices = settle(api, waiter, by_user.keys().cloned().collect(), timeout);

    let (mut facts, mut pending, mut failed) = (0, Vec::new(), Vec::new());
    for (user, messages) in by_user {
        // The messages are stored, so an error here would make the caller retry and duplicate them.
        let Ok(outcomes) = api.memory.outcomes(&user, &messages) else {
            pending.extend(messages.into_iter().map(|message| message.id));
            continue;
        };
        for outcome in outcomes {
            facts += outcome.facts;
            if outcome.error.is_some() {
                failed.push(outcome.id);
            } else if outcome.pending {
                pending.push(outcome.id);
            }
        }
    }
    Ok(Added { ids, facts: Some(facts), pending: Some(pending), failed: Some(failed), notices })
}

fn append(api: &Api, mut input: AppendMessages) -> Result<Added> {
    assign_ids(api, input.idempotency_key, &mut input.messages)?;
    Ok(Added { ids: api.memory.append(&input.conversation, input.messages)?, ..Added::default() })
}

/// Derives missing ids from a hash of the idempotency key, the position and the message. So any
/// server detects a retry without extra state, and reusing a key for other text overwrites nothing.
fn assign_ids(api: &Api, key: Option<String>, messages: &mut [NewMessage]) -> Result<()> {
    let key = key.as_deref().or(api.idempotency_key.as_deref()).filter(|key| !key.is_empty());
    let Some(key) = key.map(Sha256::digest) else { return Ok(()) };
    for (position, message) in messages.iter_mut().enumerate().filter(|(_, it)| it.id.is_none()) {
        // Exclude the time, which may differ in a retry.
        let time = message.time.take();
        let json = serde_json::to_vec(&(position, &*message));
        message.time = time;
        let json = json.map_err(|cause| Error::new(Code::Internal, cause.to_string()))?;
        let digest = Sha256::new_with_prefix(key).chain_update(json).finalize();
        message.id = Some(digest[..16].iter().map(|byte| format!("{byte:02x}")).collect());
    }
    Ok(())
}

/// Runs the users' queued jobs, and waits up to `timeout`. After a timeout the jobs continue, and
/// still count as a waiter.
fn settle(api: &Api, waiter: Waiter, users: Vec<String>, timeout: Duration) -> Vec<Notice> {
    let (memory, (report, done)) = (api.memory.clone(), mpsc::channel());
    let _ = thread::Builder::new().name("remanent-wait".into()).spawn(move || {
        let notices = users.iter().flat_map(|user| memory.settle(Some(user))).flatten().collect();
        drop((waiter, memory));
        let _ = report.send(notices);
    });
    done.recv_timeout(timeout).unwrap_or_default()
}

/// Counts the threads that serve `wait` requests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waiters(Arc<AtomicUsize>);

struct Waiter(Waiters);

impl Waiters {
    fn join(&self) -> Result<Waiter> {
        let waiter = Waiter(self.clone());
        if self.0.fetch_add(1, Ordering::Relaxed) >= MAX_WAITERS {
            let cause =
                format!("{MAX_WAITERS} writes are waiting already: leave out `wait`, or try again");
            return Err(Error::new(Code::Busy, cause));
        }
        Ok(waiter)
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::Relaxed);
    }
}
