//! A small fitted model for the repeats and changes that the rules miss.
//!
//! A verdict needs two things at once: that the facts are about one thing, and that the later is
//! put as a change, or as a repeat. Each is a logistic regression, and their chances multiply, so
//! that no word of change makes up for another subject.

mod constraints;
mod evidence;
mod weights;

use evidence::{OVERLAP, STANCE, Side};

use super::Relation;
use crate::ParsedFact;

/// In the pairs that it is fitted on, a fact has up to this many earlier ones.
const TYPICAL_FACT_COUNT: f32 = 2.0;
/// Facts of more telling words than this, together, are longer than those it is fitted on.
const TYPICAL_SIZE: f32 = 10.0;
/// The log-odds that each further word costs, since it is one more chance of a match by accident.
const WORD_COST: f32 = 0.5;

struct LogisticModel {
    bias: f32,
    stance: [f32; STANCE],
    overlap: [f32; OVERLAP],
}

struct RelationModel {
    /// Whether the two are about one thing.
    subject: LogisticModel,
    /// Whether they then have the relation.
    relation: LogisticModel,
    min_probability: f32,
}

struct Judge {
    replaces: RelationModel,
    same: RelationModel,
}

/// What the judge sees of a pair of facts.
#[doc(hidden)]
pub struct Evidence {
    /// Named measures of how the later fact is put.
    pub stance: [(&'static str, f32); STANCE],
    /// Named measures of what the two have in common.
    pub overlap: [(&'static str, f32); OVERLAP],
    /// False if a number, a name or a "not" sets them apart.
    pub may_merge: bool,
    /// False if nothing tells of a change.
    pub may_replace: bool,
    /// Whether the pair is in Chinese.
    pub is_chinese: bool,
    has_similarity: bool,
    has_change_cue: bool,
    size: f32,
}

impl Evidence {
    /// `None` if the two are in different languages, or either is too long to judge.
    pub(crate) fn new(
        earlier: &ParsedFact,
        later: &ParsedFact,
        similarity: impl FnOnce() -> Option<f32>,
    ) -> Option<Self> {
        let is_chinese = later.is_chinese();
        let old = Side { parse: &earlier.parse, surface: earlier.surface.as_deref()?, is_chinese };
        let new = Side { parse: &later.parse, surface: later.surface.as_deref()?, is_chinese };
        if earlier.is_chinese() != is_chinese {
            return None;
        }
        let similarity = if is_chinese { None } else { similarity() };
        Some(Self {
            stance: evidence::stance(old, new),
            overlap: evidence::overlap(old, new, similarity),
            may_merge: constraints::may_merge(old, new),
            may_replace: constraints::may_replace(old, new),
            is_chinese,
            has_similarity: similarity.is_some(),
            has_change_cue: new.surface.cues.changes() > 0,
            size: old.surface.size + new.surface.size,
        })
    }

    /// The relation and its chance, if that is enough for one of `fact_count` earlier facts.
    pub(crate) fn verdict(&self, fact_count: usize) -> Option<(Relation, f32)> {
        let judge = match (self.is_chinese, self.has_similarity) {
            (true, _) => &weights::CHINESE,
            (false, true) => &weights::ENGLISH,
            (false, false) => &weights::ENGLISH_WITHOUT_VECTORS,
        };
        // Before any evidence, each rival is as likely to be the one that is meant.
        let penalty = (fact_count as f32 / TYPICAL_FACT_COUNT).max(1.0).ln()
            + WORD_COST * (self.size - TYPICAL_SIZE).max(0.0);
        let weigh = |model: &RelationModel, relation, penalty: f32| {
            let probability = logistic(self.odds(&model.subject) - penalty)
                * logistic(self.odds(&model.relation) - penalty);
            (probability >= model.min_probability).then_some((relation, probability))
        };
        // Among many facts, one that announces no change is far more often just on the same topic.
        let change_penalty = if self.has_change_cue { penalty } else { 2.0 * penalty };
        let replaces =
            weigh(&judge.replaces, Relation::Replaces, change_penalty).filter(|_| self.may_replace);
        replaces.or_else(|| {
            weigh(&judge.same, Relation::Same, 2.0 * penalty).filter(|_| self.may_merge)
        })
    }

    fn odds(&self, model: &LogisticModel) -> f32 {
        let features = self.stance.iter().chain(&self.overlap);
        let weights = model.stance.iter().chain(&model.overlap);
        model.bias
            + features.zip(weights).map(|((_, feature), weight)| feature * weight).sum::<f32>()
    }
}

fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}
