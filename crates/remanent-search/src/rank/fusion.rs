//! Fusion of BM25 and dense scores: weighted, or by reciprocal rank.

use super::signals::Signal;
use crate::{Fusion, Index, SearchMode, Tuning};

/// The customary constant of reciprocal rank fusion.
const RANK_OFFSET: f32 = 60.0;
/// Scales reciprocal ranks, so that the top one stands out about as much as the top score does.
pub(super) const RANK_WEIGHT: f32 = 6.0;

/// Multipliers for the fitted weights of the BM25 and dense signals.
#[derive(Clone, Copy, Debug)]
pub(super) struct FusionWeights {
    pub bm25: f32,
    pub dense: f32,
    /// Use a message's [`Ranks`] in place of its own two scores.
    pub by_rank: bool,
}

impl FusionWeights {
    pub const EVEN: Self = Self { bm25: 1.0, dense: 1.0, by_rank: false };

    pub fn of(tuning: Tuning) -> Self {
        let alpha = match (tuning.mode, tuning.fusion) {
            (SearchMode::Dense, _) => 1.0,
            (_, Fusion::Rrf) => return Self { by_rank: true, ..Self::EVEN },
            (_, Fusion::Weighted) => tuning.alpha.unwrap_or(0.5),
        };
        Self { bm25: 2.0 * (1.0 - alpha), dense: 2.0 * alpha, by_rank: false }
    }

    pub fn weight(self, signal: Signal, fitted: f32) -> f32 {
        use Signal::*;
        match signal {
            Words | Meaning if self.by_rank => RANK_WEIGHT,
            WordsStandOut | WordsAsked | Phrase | Overlap | MeaningForAdvice if self.by_rank => 0.0,
            Overlap => self.bm25 * self.dense * fitted,
            Words | WordsStandOut | WordsAsked | WordsIntroduced | WordsBefore | WordsAround
            | Phrase | WordsLately | Occasion | WordsInConversation | Lead | AnswersByWords
            | WordsOfReply => self.bm25 * fitted,
            Meaning | MeaningForAdvice | MeaningOfOpening | MeaningOfReply | MeaningOfSpeaker
            | AnswersByMeaning => self.dense * fitted,
            _ => fitted,
        }
    }
}

/// Reciprocal ranks by slot: 60 / (60 + rank). For BM25, 0 if the message has no query term.
pub(super) struct Ranks {
    pub bm25: Vec<f32>,
    pub dense: Vec<f32>,
}

impl Ranks {
    pub fn new(index: &Index, bm25: &[f32], dense: &[f32]) -> Self {
        Self {
            bm25: reciprocal_ranks(index, bm25, 0.0),
            dense: reciprocal_ranks(index, dense, f32::NEG_INFINITY),
        }
    }
}

/// Equal scores share a rank, and those at `floor` have none.
fn reciprocal_ranks(index: &Index, scores: &[f32], floor: f32) -> Vec<f32> {
    let is_ranked = |&slot: &usize| index.entries[slot].live && scores[slot] > floor;
    let mut order: Vec<usize> = (0..scores.len()).filter(is_ranked).collect();
    order.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let (mut reciprocals, mut rank) = (vec![0.0; scores.len()], 1);
    for equals in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
        let reciprocal = RANK_OFFSET / (RANK_OFFSET + rank as f32);
        equals.iter().for_each(|&slot| reciprocals[slot] = reciprocal);
        rank += equals.len();
    }
    reciprocals
}
