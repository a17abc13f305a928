//! Workers of your own, and what they can do with a [`Run`].

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Run;
use crate::features::facts::{FactEdit, NewFact};
use crate::model::{Cause, Error, Fact, Message, Result, Time};
use crate::storage::Source;

/// A step of a workflow. Register it with [`Options::worker`](crate::Options::worker), and name it
/// in an [`Operation`](crate::Operation).
///
/// ```
/// use remanent::{Flow, Run, Worker};
/// use serde_json::{Map, Value};
///
/// /// Keeps messages that are marked private from becoming facts.
/// struct SkipPrivate;
///
/// impl Worker for SkipPrivate {
///     fn run(
///         &self,
///         run: &Run<'_>,
///         _parameters: &Map<String, Value>,
///     ) -> Result<Flow, Box<dyn std::error::Error + Send + Sync>> {
///         run.retain_messages(|message| !message.metadata.contains_key("private"));
///         Ok(Flow::Continue)
///     }
/// }
///
/// let options = remanent::Options::new().worker("skip_private", SkipPrivate);
/// ```
pub trait Worker: Send + Sync {
    /// Does the step, with the parameters that the configuration gives it.
    ///
    /// After an error nothing of the run is stored, and background work is tried again later. A run
    /// may also be repeated after a write conflict. The error's text is stored with the work, so
    /// keep what users said out of it.
    fn run(
        &self,
        run: &Run<'_>,
        parameters: &Map<String, Value>,
    ) -> Result<Flow, Box<dyn std::error::Error + Send + Sync>>;
}

/// A caller's own workers, by name.
pub(crate) type Workers = HashMap<String, Arc<dyn Worker>>;

/// Whether a workflow continues after a [`Worker`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// It continues.
    Continue,
    /// It ends, without error, once the other branches of this stage have finished.
    Halt,
}

/// A fact or a message that `retrieve_memory` has found. See [`Run::rescore`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Retrieved {
    /// The fact's id, or `None` for a message.
    pub fact: Option<String>,
    /// What it says.
    pub text: String,
    /// When that was said.
    pub time: Time,
    /// Its relevance, or the score that a later worker gave it.
    pub score: f32,
}

impl Run<'_> {
    /// Whose memory the run is for.
    pub fn user(&self) -> &str {
        &self.attempt.user.user
    }

    /// The name of the operation.
    pub fn operation(&self) -> String {
        self.attempt.task.name.clone()
    }

    pub(crate) fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let shared = &mut self.state.lock().shared;
        shared.iter().find_map(|value| Arc::clone(value).downcast().ok()).unwrap_or_else(|| {
            let value = Arc::<T>::default();
            shared.push(value.clone());
            value
        })
    }

    /// One of the call's arguments, or a value that an earlier worker has set.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.state.lock().values.get(name).cloned()
    }

    /// Sets a value for later workers. The one named `result` is the operation's.
    pub fn set(&self, name: &str, value: impl Into<Value>) {
        self.state.lock().values.insert(name.into(), value.into());
    }

    /// The messages that are being consolidated, oldest first. They are all one speaker's. Their
    /// texts have credentials masked, and are without context blocks and attached documents.
    pub fn messages(&self) -> Vec<Message> {
        self.state.lock().messages.iter().map(|(_, message)| Message::clone(message)).collect()
    }

    /// Leaves some messages out of the rest of the run. They stay stored.
    pub fn retain_messages(&self, mut keep: impl FnMut(&Message) -> bool) {
        let mut messages = self.state.lock().messages.clone();
        messages.retain(|(_, message)| keep(message));
        self.state.lock().messages = messages;
    }

    /// The facts in a named set, as the run has changed them. The set `all` is every set's.
    pub fn facts(&self, set: &str) -> Result<Vec<Fact>> {
        let keys = self.keys(set);
        let tx = self.attempt.transaction()?;
        Ok(keys.into_iter().filter_map(|key| tx.to_fact(key)).collect())
    }

    /// Makes a named set hold the facts with these ids.
    pub fn set_facts<'i>(&self, set: &str, ids: impl IntoIterator<Item = &'i str>) -> Result<()> {
        let ids: Vec<_> = ids.into_iter().collect();
        let tx = self.attempt.transaction()?;
        let keys = ids.into_iter().map(|id| tx.find(id)).collect::<Result<_>>()?;
        self.state.lock().sets.insert(set.into(), keys);
        Ok(())
    }

    /// Adds an observation from one of the run's messages to the set `new_observations`.
    ///
    /// Like every change to facts, it is written only if `store_memory` runs afterwards.
    pub fn observe(&self, message: &Message, text: &str) -> Result<()> {
        self.attempt.pipeline.facts().check_fact(&NewFact::new(self.user(), text))?;
        let is_it =
            |own: &Message| (&own.conversation, &own.id) == (&message.conversation, &message.id);
        let own = self.state.lock().messages.iter().find(|(_, own)| is_it(own)).cloned();
        let (key, own) =
            own.ok_or_else(|| Error::invalid("the message is not one of the run's"))?;
        let mut tx = self.attempt.transaction()?;
        let source = Source::within(&own, &(0..own.text.len()));
        if let Some(fact) = tx.observation(&own, key.arrival(), source, text.trim().into()) {
            let vector = tx.embed_one(&fact.text);
            self.add_to(super::run::NEW, [tx.propose(fact, vector)]);
        }
        Ok(())
    }

    /// Supersedes one fact with another.
    pub fn supersede(&self, id: &str, by: &str) -> Result<()> {
        let mut tx = self.attempt.transaction()?;
        let (key, by) = (tx.find(id)?, tx.find(by)?);
        if key == by {
            return Err(Error::invalid("a fact cannot supersede itself"));
        }
        if tx.get(by).is_some_and(|fact| fact.retired.is_some()) {
            return Err(Error::invalid("a fact that is superseded cannot supersede another"));
        }
        tx.supersede_with(key, by, Cause::Replaced);
        Ok(())
    }

    /// Adds a manual fact to the set `new_observations`, for the run's user whichever `new` names.
    /// Returns its id, or that of one which says the same.
    pub fn add_fact(&self, new: &NewFact) -> Result<String> {
        self.attempt.pipeline.facts().check_fact(new)?;
        let key = self.attempt.transaction()?.add_manual(new)?;
        self.add_to(super::run::NEW, [key]);
        Ok(key.to_string())
    }

    /// Corrects a fact, as [`Memory::edit_fact`](crate::Memory::edit_fact) does.
    pub fn edit_fact(&self, id: &str, edit: &FactEdit) -> Result<()> {
        self.attempt.pipeline.facts().check_edit(self.user(), id, edit)?;
        self.attempt.transaction()?.edit(id, edit).map(drop)
    }

    /// Erases a fact as [`Memory::forget`](crate::Memory::forget) does, once the run has ended
    /// without an error. Erasing it at once would have the run repeated, on other facts.
    pub fn forget_fact(&self, id: &str) -> Result<()> {
        let key = self.attempt.transaction()?.find(id)?;
        self.attempt.forget_later(key);
        Ok(())
    }

    /// Has the changes so far written when the run ends, as `store_memory` does.
    pub fn store(&self) -> Result<()> {
        self.attempt.store(None)
    }

    /// Gives each thing that has been retrieved a new score, or leaves it out for `None`.
    pub fn rescore(&self, mut score: impl FnMut(&Retrieved) -> Option<f32>) {
        let (mut nodes, mut is_changed) = (self.state.lock().nodes.clone(), false);
        nodes.retain_mut(|node| {
            let retrieved = Retrieved {
                fact: node.item.fact().map(|(key, _)| key.to_string()),
                text: node.item.text().trim().into(),
                time: node.item.time(),
                score: node.score,
            };
            let new = score(&retrieved).inspect(|&new| node.score = new);
            is_changed |= new.is_some_and(|new| new != retrieved.score);
            new.is_some()
        });
        if is_changed {
            nodes.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        self.state.lock().nodes = nodes;
    }
}
