//! Ranks a reply below what was recalled for it.
//!
//! A reply that retells a memory is newer and often matches better, but is only a copy.

use std::collections::HashSet;
use std::f32::consts::LN_2;

use remanent_search::RELEVANT;
use remanent_text::terms;

use super::blend::MARGIN;
use super::facts::{FactView, FoundFact};
use super::search::Candidate;
use crate::model::{RecordId, Time};
use crate::storage::{FactKey, StoredFact};

/// Keeps the messages best first.
pub(super) fn demote(view: &FactView<'_>, messages: &mut [Candidate], facts: &[FoundFact]) {
    if messages.iter().all(|candidate| candidate.message.exposed_to.is_empty()) {
        return;
    }
    // Oldest first, so that a retelling of a retelling goes below both.
    messages.sort_by_key(|candidate| candidate.ranked.key);
    for at in 0..messages.len() {
        let shown = &messages[at].message.exposed_to;
        let is_shown = |conversation: &str, id: &str| {
            shown.iter().any(|it| it.names_message(conversation, id))
        };
        let shown_facts: Vec<_> = shown.iter().flat_map(|id| facts_of(view, id)).collect();
        let is_original = |it: &&Candidate| {
            let (conversation, id) = (&it.message.conversation, &it.message.id);
            let states = |(_, fact): &(_, &StoredFact)| {
                fact.sources.iter().any(|it| it.is(conversation, id))
            };
            it.relevance() >= RELEVANT
                && (is_shown(conversation, id) || shown_facts.iter().any(states))
        };
        let best_original =
            messages[..at].iter().filter(is_original).map(|it| it.ranked.score).reduce(f32::max);
        let has_hit = facts.iter().any(|found| {
            found.relevance >= RELEVANT && shown_facts.iter().any(|it| it.0 == found.key)
        });
        let outdated = outdated(view, &messages[at], &shown_facts);

        let reply = &mut messages[at];
        // A fact's score is on another scale, so it gives no ceiling.
        if outdated.is_some() || (best_original.is_none() && has_hit) {
            reply.ranked.score -= 2.0 * LN_2;
        }
        reply.ranked.score = reply.ranked.score.min(best_original.unwrap_or(f32::MAX) - MARGIN);
        reply.superseded = reply.superseded.or(outdated);
    }
    messages.sort_by(|a, b| b.ranked.score.total_cmp(&a.ranked.score));
}

/// The fact that an id names, or the facts of the message that it names.
fn facts_of<'a>(view: &FactView<'a>, id: &'a RecordId) -> Vec<(FactKey, &'a StoredFact)> {
    let key = id.id.parse().ok().filter(|_| id.may_be_fact());
    let named = key.and_then(|key| Some((key, view.cache.get(key)?)));
    let said =
        id.conversation.iter().flat_map(|conversation| view.cache.said_in(conversation, &id.id));
    named.into_iter().chain(said).map(|(key, fact)| (key, &**fact)).collect()
}

/// A fact that has ended, and at least half of whose terms the reply has.
fn outdated(
    view: &FactView<'_>,
    reply: &Candidate,
    shown: &[(FactKey, &StoredFact)],
) -> Option<(FactKey, Time)> {
    shown.iter().find_map(|&(key, fact)| {
        let ended = fact.ended_at(view.at)?;
        let own: HashSet<_> =
            terms(&reply.message.text[reply.passage.clone()]).into_iter().collect();
        let told = terms(&fact.text);
        (told.iter().filter(|&term| own.contains(term)).count() * 2 >= told.len().max(1))
            .then_some((key, ended))
    })
}
