//! Merges ranked facts and insights with ranked messages.

use std::f32::consts::LN_2;

use remanent_search::RELEVANT;

use super::facts::{FactView, FoundFact};
use super::search::Candidate;
use super::{Item, replies};
use crate::model::{FactKind, Result};

/// The minimum margin by which a fact outscores the one that it superseded.
pub(super) const MARGIN: f32 = 0.01;

#[derive(Clone)]
pub(crate) struct ScoredFact {
    pub found: FoundFact,
    pub(super) additions: Additions,
}

/// What is added to the ranker's score.
#[derive(Clone, Copy, Default)]
pub(super) struct Additions {
    kind: f32,
    superseded: f32,
    offset: f32,
    replaces: f32,
}

impl Additions {
    pub fn by_name(self) -> [(&'static str, f32); 4] {
        let Self { kind, superseded, offset, replaces } = self;
        [("kind", kind), ("superseded", superseded), ("offset", offset), ("replaces", replaces)]
    }
}

impl ScoredFact {
    /// Scores are logarithms of odds, so a kind that counts twice as much adds ln 2.
    fn new(found: FoundFact, offset: f32) -> Self {
        let kind = match found.fact.kind {
            FactKind::Observation if found.fact.quoted => 0.0,
            FactKind::Observation => LN_2,
            FactKind::Manual => LN_2 + 1.2_f32.ln(),
            FactKind::Insight if found.fact.quoted => -LN_2,
            FactKind::Insight => 2.0 * LN_2,
        };
        let superseded = if found.is_superseded { -2.0 * LN_2 } else { 0.0 };
        Self { found, additions: Additions { kind, superseded, offset, replaces: 0.0 } }
    }

    pub fn score(&self) -> f32 {
        let ranked = self.found.ranked.as_ref().map_or(0.0, |(ranked, _)| ranked.score);
        self.additions.by_name().iter().fold(ranked, |score, (_, addition)| score + addition)
    }
}

/// The hits, best first. Both lists are best first already.
pub(super) fn blend(
    view: &FactView<'_>,
    mut messages: Vec<Candidate>,
    mut facts: Vec<FoundFact>,
) -> Result<Vec<Item>> {
    let query = view.query;
    replies::demote(view, &mut messages, &facts);
    let offset = offset(&messages, &facts);
    messages.retain(|candidate| candidate.relevance() >= query.min_relevance);
    messages.truncate(query.limit);
    facts.retain(|found| found.relevance >= query.min_relevance);
    let mut facts: Vec<_> = facts.into_iter().map(|found| ScoredFact::new(found, offset)).collect();
    // A fact that only quotes never outranks the messages. If its source is a hit, it ranks below
    // that one, and is kept only if there is room.
    let quoted_hit =
        |found: &FoundFact| source_among(&messages, found).filter(|_| found.fact.quoted);
    for scored in &mut facts {
        let best = messages.first().filter(|_| scored.found.fact.quoted);
        if let Some(message) = quoted_hit(&scored.found).or(best) {
            let excess = (scored.score() + MARGIN - message.ranked.score).max(0.0);
            scored.additions.offset -= excess;
        }
    }
    facts.sort_by(|a, b| b.score().total_cmp(&a.score()));
    // Other facts may push messages out, but only when relevant, and only some.
    let (share, free) = (query.limit.div_ceil(3), query.limit - messages.len());
    // A message that is marked as out of date does not stand in for a fact of its that still holds.
    let is_needless = |found: &FoundFact| {
        quoted_hit(found).is_some_and(|message| message.superseded.is_none() || found.is_superseded)
    };
    let mut kept = 0;
    facts.retain(|ScoredFact { found, .. }| {
        let is_kept =
            kept < free || (kept < share && found.relevance >= RELEVANT && !is_needless(found));
        kept += usize::from(is_kept);
        is_kept
    });

    let mut items: Vec<_> = messages.into_iter().map(|it| Item::Message(it.into())).collect();
    items.extend(facts.into_iter().map(|it| Item::Fact(it.into())));
    sort(&mut items, query.limit);
    raise_successors(view, &mut items)?;
    sort(&mut items, query.limit);
    Ok(items)
}

/// Facts and messages are ranked separately. This offset gives the best fact whose source is a hit
/// that message's score, before its kind is weighted.
fn offset(messages: &[Candidate], facts: &[FoundFact]) -> f32 {
    let gap = |found: &FoundFact| {
        Some(source_among(messages, found)?.ranked.score - found.ranked.as_ref()?.0.score)
    };
    facts.iter().find_map(gap).unwrap_or(0.0)
}

fn source_among<'a>(messages: &'a [Candidate], found: &FoundFact) -> Option<&'a Candidate> {
    messages.iter().find(|Candidate { message, .. }| {
        found.fact.sources.iter().any(|source| source.is(&message.conversation, &message.id))
    })
}

/// Puts the current fact above whatever it has superseded, even if it matches the query less well.
fn raise_successors(view: &FactView<'_>, items: &mut Vec<Item>) -> Result<()> {
    let superseded = items.iter().filter_map(|item| {
        let key = match item {
            Item::Message(candidate) => candidate.superseded?.0,
            Item::Fact(scored) => Some(scored.found.key).filter(|_| scored.found.is_superseded)?,
        };
        Some((key, item.score(), item.relevance(), matches!(item, Item::Fact(_))))
    });
    let superseded: Vec<_> = superseded.collect();
    let best = items.first().map(Item::score);
    for (key, score, relevance, is_fact) in superseded {
        let Some(successor) = view.successor(key, relevance)? else { continue };
        let is_it = |item: &Item| matches!(item, Item::Fact(it) if it.found.key == successor.key);
        let at = match items.iter().position(is_it) {
            Some(at) => at,
            None if is_fact || relevance >= RELEVANT || Some(score) == best => {
                let additions = Additions { replaces: score + MARGIN, ..Additions::default() };
                items.push(Item::Fact(ScoredFact { found: successor, additions }.into()));
                continue;
            }
            None => continue,
        };
        if let Item::Fact(scored) = &mut items[at] {
            let shortfall = (score + MARGIN - scored.score()).max(0.0);
            scored.additions.replaces += shortfall;
            scored.found.relevance = scored.found.relevance.max(relevance);
        }
    }
    Ok(())
}

fn sort(items: &mut Vec<Item>, limit: usize) {
    items.sort_by(|a, b| b.score().total_cmp(&a.score()));
    items.truncate(limit);
}
