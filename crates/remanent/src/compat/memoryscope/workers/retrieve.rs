//! The workers that find what a query is after.

use std::sync::Arc;

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::RETRIEVED;
use crate::compat::memoryscope::{Flow, Run};
use crate::features::facts::Draft;
use crate::model::{DateRange, Error, FactKind, NoticeKind, Result, Role, Time};
use crate::recall::{Found, Query};
use crate::storage::{FactKey, StoredFact};

/// Something that was retrieved.
#[derive(Clone)]
pub(crate) struct Node {
    /// `None` for a message.
    pub fact: Option<(FactKey, Arc<StoredFact>)>,
    pub text: String,
    /// Who "I" is in the text, unless that is the user.
    pub speaker: Option<String>,
    pub time: Time,
    pub dates: Vec<DateRange>,
    pub is_overtaken: bool,
    /// Its relevance at first, and then whatever ranks it.
    pub score: f32,
}

impl Node {
    pub fn memory_type(&self) -> &'static str {
        self.fact.as_ref().map_or("conversation", |(_, fact)| memory_type(fact))
    }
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
        let messages = run.attempt.pipeline.conversations().last_exchanges(
            run.attempt.user,
            conversation,
            agent,
            count,
        )?;
        run.set("result", serde_json::to_value(messages).map_err(Error::invalid)?);
        Ok(Flow::Continue)
    }
}

/// Recalls up to so many of each kind. With no query it takes the newest facts.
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
        let mut nodes = match run.text("query")? {
            Some(text) => self.search(run, text)?,
            None => newest(run)?,
        };
        let mut room = [
            self.retrieve_obs_top_k,
            self.retrieve_ins_top_k,
            self.retrieve_expired_top_k,
            self.retrieve_message_top_k,
        ];
        nodes.retain(|node| {
            let room = &mut room[match &node.fact {
                Some((_, fact)) if fact.is_insight() && node.is_overtaken => return false,
                Some((_, fact)) if fact.is_insight() => 1,
                Some(_) if node.is_overtaken => 2,
                Some(_) => 0,
                None => 3,
            }];
            room.checked_sub(1).inspect(|&left| *room = left).is_some()
        });
        nodes.sort_by(|a, b| b.score.total_cmp(&a.score));
        run.add_to(RETRIEVED, nodes.iter().filter_map(|node| Some(node.fact.as_ref()?.0)));
        run.state.lock().nodes = nodes;
        Ok(Flow::Continue)
    }
}

impl RetrieveMemory {
    fn search(&self, run: &Run<'_>, text: String) -> Result<Vec<Node>> {
        let (in_scope, subject) = (run.scope()?, run.text("subject")?);
        let mut query = Query::new(run.user(), text).now(run.time()?).role(Role::User);
        query.agents.extend(run.id("agent")?);
        if let Some(exclude) = run.get("exclude").filter(|it| !it.is_null()) {
            query.exclude = serde_json::from_value(exclude)
                .map_err(|_| Error::invalid("`exclude` must list conversations and ids"))?;
        }
        let facts = [self.retrieve_obs_top_k, self.retrieve_ins_top_k, self.retrieve_expired_top_k];
        let facts = facts.into_iter().fold(0, usize::saturating_add);
        let Found { candidates, facts, mut notices, .. } = run.attempt.pipeline.recall().search(
            &query,
            Some(self.retrieve_message_top_k),
            facts,
        )?;
        notices.retain(|notice| notice.kind != NoticeKind::NoMessages);
        run.attempt.notices.lock().append(&mut notices);

        let facts = facts.into_iter().filter(|found| in_scope(&found.fact));
        let mut nodes: Vec<_> = facts
            .map(|found| node(run, (found.key, found.fact), found.is_overtaken, found.relevance))
            .collect();
        for candidate in candidates {
            let (score, message) = (candidate.relevance(), candidate.message);
            let name = message.subject();
            if subject.as_ref().is_none_or(|subject| subject.to_lowercase() == name.to_lowercase())
            {
                nodes.push(Node {
                    fact: None,
                    text: message.text[candidate.passage].trim().into(),
                    speaker: speaker(run, name),
                    time: message.time,
                    dates: message.dates,
                    is_overtaken: candidate.overtaken.is_some(),
                    score,
                });
            }
        }
        Ok(nodes)
    }
}

fn newest(run: &Run<'_>) -> Result<Vec<Node>> {
    let in_scope = run.scope()?;
    let draft = Draft::without_model(run.attempt.pipeline.facts(), run.attempt.user)?;
    let facts = draft.select(|fact| in_scope(fact) && !fact.is_old_wording()).into_iter().rev();
    let node = |(key, fact): (_, Arc<StoredFact>)| {
        let is_overtaken = !fact.holds_at(draft.moment());
        node(run, (key, fact), is_overtaken, 1.0)
    };
    Ok(facts.map(node).collect())
}

fn node(run: &Run<'_>, keyed: (FactKey, Arc<StoredFact>), is_overtaken: bool, score: f32) -> Node {
    let fact = &keyed.1;
    Node {
        text: fact.text.clone(),
        speaker: speaker(run, &fact.subject),
        time: fact.valid_from,
        dates: fact.dates.clone(),
        is_overtaken,
        score,
        fact: Some(keyed),
    }
}

fn speaker(run: &Run<'_>, name: &str) -> Option<String> {
    (name.to_lowercase() != run.user().to_lowercase()).then(|| name.into())
}
