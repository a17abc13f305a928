//! A small fitted model for the repeats and changes that the rules miss.
//!
//! A verdict needs two things at once: that the facts are about one thing, and that the later is
//! put as a change, or as a repeat. Each is a logistic regression, and their chances multiply, so
//! that no word of change makes up for another subject.

mod evidence;
mod limits;
mod weights;

use evidence::{OVERLAP, STANCE, Side};

use super::Relation;
use crate::ParsedFact;

/// In the pairs that it is fitted on, a fact has up to this many earlier ones.
const USUAL_RIVALS: f32 = 2.0;
/// Facts of more telling words than this, together, are longer than those it is fitted on.
const USUAL_SIZE: f32 = 10.0;
/// The log-odds that each further word costs, since it is one more chance of a match by accident.
const WORD_COST: f32 = 0.5;

struct Gate {
    bias: f32,
    stance: [f32; STANCE],
    overlap: [f32; OVERLAP],
}

struct Verdict {
    /// Whether the two are about one thing.
    subject: Gate,
    /// Whether they then have the relation.
    relation: Gate,
    least_chance: f32,
}

struct Judge {
    replaces: Verdict,
    same: Verdict,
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
    has_likeness: bool,
    is_announced: bool,
    size: f32,
}

impl Evidence {
    /// `None` if the two are in different languages, or either is too long to judge.
    pub(crate) fn new(
        earlier: &ParsedFact,
        later: &ParsedFact,
        likeness: impl FnOnce() -> Option<f32>,
    ) -> Option<Self> {
        let is_chinese = later.is_chinese();
        let old = Side { parse: &earlier.parse, sketch: earlier.sketch.as_deref()?, is_chinese };
        let new = Side { parse: &later.parse, sketch: later.sketch.as_deref()?, is_chinese };
        if earlier.is_chinese() != is_chinese {
            return None;
        }
        let likeness = if is_chinese { None } else { likeness() };
        Some(Self {
            stance: evidence::stance(old, new),
            overlap: evidence::overlap(old, new, likeness),
            may_merge: limits::may_merge(old, new),
            may_replace: limits::may_replace(old, new),
            is_chinese,
            has_likeness: likeness.is_some(),
            is_announced: new.sketch.cues.changes() > 0,
            size: old.sketch.size + new.sketch.size,
        })
    }

    /// The relation and its chance, if that is enough for one of `rivals` earlier facts.
    pub(crate) fn verdict(&self, rivals: usize) -> Option<(Relation, f32)> {
        let judge = match (self.is_chinese, self.has_likeness) {
            (true, _) => &weights::CHINESE,
            (false, true) => &weights::ENGLISH,
            (false, false) => &weights::ENGLISH_WITHOUT_VECTORS,
        };
        // Before any evidence, each rival is as likely to be the one that is meant.
        let doubt = (rivals as f32 / USUAL_RIVALS).max(1.0).ln()
            + WORD_COST * (self.size - USUAL_SIZE).max(0.0);
        let weigh = |verdict: &Verdict, relation, doubt: f32| {
            let chance = logistic(self.odds(&verdict.subject) - doubt)
                * logistic(self.odds(&verdict.relation) - doubt);
            (chance >= verdict.least_chance).then_some((relation, chance))
        };
        // Among many facts, one that announces no change is far more often just on the same topic.
        let of_change = if self.is_announced { doubt } else { 2.0 * doubt };
        let replaces =
            weigh(&judge.replaces, Relation::Replaces, of_change).filter(|_| self.may_replace);
        replaces
            .or_else(|| weigh(&judge.same, Relation::Same, 2.0 * doubt).filter(|_| self.may_merge))
    }

    fn odds(&self, gate: &Gate) -> f32 {
        let measures = self.stance.iter().chain(&self.overlap);
        let weights = gate.stance.iter().chain(&gate.overlap);
        gate.bias
            + measures.zip(weights).map(|((_, measure), weight)| measure * weight).sum::<f32>()
    }
}

fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}
