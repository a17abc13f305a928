//! The judge: a small classifier for the repeats and changes that the rules miss.
//!
//! A relation requires both that the facts are about the same thing, and that the later one is
//! phrased as a change or a repeat. Each is a logistic regression. Their probabilities are
//! multiplied, so that a strong cue of change cannot compensate for a different subject.

mod constraints;
mod evidence;
mod weights;

use evidence::{OVERLAP, STANCE, Side};

use super::Relation;
use crate::ParsedFact;

/// In the training pairs, a fact has up to this many earlier ones.
const TYPICAL_FACT_COUNT: f32 = 2.0;
/// A pair with more content words than this is longer than the training pairs.
const TYPICAL_SIZE: f32 = 10.0;
/// The log-odds penalty per extra word, since each makes an accidental match more likely.
const WORD_COST: f32 = 0.5;

struct LogisticModel {
    bias: f32,
    stance: [f32; STANCE],
    overlap: [f32; OVERLAP],
}

struct RelationModel {
    /// Predicts whether the two are about the same thing.
    subject: LogisticModel,
    /// Predicts whether they have the relation, given that they are.
    relation: LogisticModel,
    min_probability: f32,
}

struct Judge {
    replaces: RelationModel,
    same: RelationModel,
}

/// The judge's features for a pair of facts.
#[doc(hidden)]
pub struct Evidence {
    /// Named features of how the later fact is phrased.
    pub stance: [(&'static str, f32); STANCE],
    /// Named features of what the two have in common.
    pub overlap: [(&'static str, f32); OVERLAP],
    /// False if they differ in a number, a name or a negation.
    pub may_merge: bool,
    /// False if there is no sign of a change.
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

    /// Returns the relation and its probability, if that is high enough given `fact_count` earlier
    /// facts.
    pub(crate) fn verdict(&self, fact_count: usize) -> Option<(Relation, f32)> {
        let judge = match (self.is_chinese, self.has_similarity) {
            (true, _) => &weights::CHINESE,
            (false, true) => &weights::ENGLISH,
            (false, false) => &weights::ENGLISH_WITHOUT_VECTORS,
        };
        // With a uniform prior over the earlier facts, the log-odds fall with the log of their
        // number.
        let penalty = (fact_count as f32 / TYPICAL_FACT_COUNT).max(1.0).ln()
            + WORD_COST * (self.size - TYPICAL_SIZE).max(0.0);
        let weigh = |model: &RelationModel, relation, penalty: f32| {
            let probability = logistic(self.odds(&model.subject) - penalty)
                * logistic(self.odds(&model.relation) - penalty);
            (probability >= model.min_probability).then_some((relation, probability))
        };
        // Among many facts, one without a cue of change is far more often just on the same topic.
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
