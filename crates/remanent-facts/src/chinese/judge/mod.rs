//! The judge: a small classifier for the repeats and changes that the rules miss.
//!
//! A relation requires both that the facts are about the same thing, and that the later one is
//! phrased as a change or a repeat. Each is a logistic regression. Their probabilities are
//! multiplied, so that a strong cue of change cannot compensate for a different subject.

mod constraints;
mod evidence;
mod weights;

use evidence::{OVERLAP, STANCE, Side};

use crate::{ParsedFact, Relation, leaves_items_unchanged};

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
    has_change_cue: bool,
    size: f32,
}

/// Returns the Chinese fact among `earlier` that `later` most likely repeats or replaces. Call it
/// when [`Reader::relate`](crate::Reader::relate) finds none. The confidence required grows with
/// `count`, the subject's total number of facts.
pub fn judge<'a, Id>(
    earlier: impl IntoIterator<Item = (Id, &'a ParsedFact)>,
    later: &ParsedFact,
    count: usize,
) -> Option<(Id, Relation)> {
    let verdicts = earlier.into_iter().filter_map(|(id, earlier)| {
        let verdict = Evidence::new(earlier, later)?.verdict(count)?;
        let is_partial = verdict.0 == Relation::Replaces && leaves_items_unchanged(earlier, later);
        (!is_partial).then_some((id, verdict))
    });
    verdicts.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)).map(|(id, (relation, _))| (id, relation))
}

impl Evidence {
    /// `None` unless both are in Chinese, and short enough to judge.
    pub fn new(earlier: &ParsedFact, later: &ParsedFact) -> Option<Self> {
        let old = Side { parse: &earlier.parse, surface: earlier.surface.as_deref()? };
        let new = Side { parse: &later.parse, surface: later.surface.as_deref()? };
        Some(Self {
            stance: evidence::stance(old, new),
            overlap: evidence::overlap(old, new),
            may_merge: constraints::may_merge(old, new),
            may_replace: constraints::may_replace(old, new),
            has_change_cue: new.surface.cues.changes() > 0,
            size: old.surface.size + new.surface.size,
        })
    }

    /// Returns the relation and its probability, if that is high enough given `fact_count` earlier
    /// facts.
    fn verdict(&self, fact_count: usize) -> Option<(Relation, f32)> {
        let judge = &weights::JUDGE;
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
