//! The workers that retrieve messages and facts.

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::RETRIEVED;
use crate::compat::memoryscope::{Flow, Run};
use crate::features::facts::FactTransaction;
use crate::model::{Error, FactKind, Result};
use crate::recall::{Item, Query};
use crate::storage::StoredFact;

/// Something that was retrieved.
#[derive(Clone)]
pub(crate) struct Node {
    pub item: Item,
    /// Its relevance, or the score that a later worker gave it.
    pub score: f32,
}

/// MemoryScope's name for a fact's kind.
pub(super) fn memory_type(fact: &StoredFact) -> &'static str {
    match fact.kind {
        FactKind::Observation => "observation",
        FactKind::Manual => "obs_customized",
        FactKind::Insight => "insight",
    }
}

/// Checks `query` and `timestamp`, and fixes them for the rest of the run.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SetQuery {}

impl Step for SetQuery {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        run.set("query", run.text("query")?.unwrap_or_default());
        run.set("timestamp", run.time()?.to_string());
        Ok(Flow::Continue)
    }
}

/// Gives the latest exchanges, of one `conversation` or of all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReadMessage {
    contextual_msg_max_count: Option<usize>,
}

impl Step for ReadMessage {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let config = run.config();
        let count = self.contextual_msg_max_count.unwrap_or(config.contextual_msg_max_count);
        let (conversation, agent) = (run.id("conversation")?, run.id("agent")?);
        let (conversation, agent) = (conversation.as_deref(), agent.as_deref());
        let (conversations, user) = (run.attempt.pipeline.conversations(), run.attempt.user);
        let messages = conversations.last_exchanges(user, conversation, agent, count)?;
        run.set("result", serde_json::to_value(messages).map_err(Error::invalid)?);
        Ok(Flow::Continue)
    }
}

/// Recalls up to the given number of each kind. With no query it takes the newest facts.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RetrieveMemory {
    retrieve_obs_top_k: usize,
    retrieve_ins_top_k: usize,
    retrieve_expired_top_k: usize,
    retrieve_message_top_k: usize,
}

impl Step for RetrieveMemory {
    fn run(&self, run: &Run<'_>, _: &Instance) -> Result<Flow> {
        let mut items = match run.text("query")? {
            Some(text) => self.recall(run, text)?,
            None => newest(run)?,
        };
        let (in_scope, subject) = (run.scope()?, run.text("subject")?.map(|it| it.to_lowercase()));
        let mut room =
            [self.retrieve_obs_top_k, self.retrieve_ins_top_k, self.retrieve_expired_top_k];
        items.retain(|item| {
            let speaker = item.speaker(run.user()).unwrap_or(run.user()).to_lowercase();
            let is_wanted = match item.fact() {
                Some((_, fact)) => in_scope(fact) && !(fact.is_insight() && item.is_superseded()),
                None => subject.as_ref().is_none_or(|subject| *subject == speaker),
            };
            let room = &mut room[match item.fact() {
                Some((_, fact)) if fact.is_insight() => 1,
                Some(_) if item.is_superseded() => 2,
                Some(_) => 0,
                None => return is_wanted,
            }];
            is_wanted && room.checked_sub(1).inspect(|&left| *room = left).is_some()
        });
        run.add_to(RETRIEVED, items.iter().filter_map(|item| Some(item.fact()?.0)));
        let nodes = items.into_iter().map(|item| Node { score: item.relevance(), item });
        run.state.lock().nodes = nodes.collect();
        Ok(Flow::Continue)
    }
}

impl RetrieveMemory {
    fn recall(&self, run: &Run<'_>, text: String) -> Result<Vec<Item>> {
        let mut query = Query::new(run.user(), text).now(run.time()?);
        query.agents.extend(run.id("agent")?);
        if let Some(exclude) = run.get("exclude").filter(|it| !it.is_null()) {
            query.exclude = serde_json::from_value(exclude)
                .map_err(|_| Error::invalid("`exclude` must list conversations and ids"))?;
        }
        let facts = [self.retrieve_obs_top_k, self.retrieve_ins_top_k, self.retrieve_expired_top_k];
        let facts = facts.into_iter().fold(0, usize::saturating_add);
        let messages = self.retrieve_message_top_k;
        let (items, mut notices) =
            run.attempt.pipeline.recall().candidates(query, messages, facts)?;

        run.attempt.notices.lock().append(&mut notices);
        Ok(items)
    }
}

fn newest(run: &Run<'_>) -> Result<Vec<Item>> {
    let tx = FactTransaction::without_model(run.attempt.pipeline.facts(), run.attempt.user)?;
    let facts = tx.select(|fact| !fact.is_old_wording()).into_iter().rev();
    Ok(facts
        .map(|(key, fact)| Item::listed(key, fact.masked(tx.facts.db.secrets()), tx.as_of()))
        .collect())
}
