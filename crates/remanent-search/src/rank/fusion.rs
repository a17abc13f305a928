//! How much words and meaning each count: as fitted, in another balance, or by rank.

use super::signals::Signal;
use crate::{Fusion, Index, SearchMode, Tuning};

/// The customary constant of reciprocal rank fusion.
const RANK_OFFSET: f32 = 60.0;
/// Gives first place about the lead over the field that the best score has.
pub(super) const RANK_WEIGHT: f32 = 6.0;

/// What the fitted weights are multiplied by.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub words: f32,
    pub meaning: f32,
    /// A message's own words and meaning count by their [`Ranks`].
    pub by_rank: bool,
}

impl Blend {
    pub const EVEN: Self = Self { words: 1.0, meaning: 1.0, by_rank: false };

    pub fn of(tuning: Tuning) -> Self {
        let alpha = match (tuning.mode, tuning.fusion) {
            (SearchMode::Dense, _) => 1.0,
            (_, Fusion::Rrf) => return Self { by_rank: true, ..Self::EVEN },
            (_, Fusion::Weighted) => tuning.alpha.unwrap_or(0.5),
        };
        Self { words: 2.0 * (1.0 - alpha), meaning: 2.0 * alpha, by_rank: false }
    }

    pub fn weight(self, signal: Signal, fitted: f32) -> f32 {
        use Signal::*;
        match signal {
            Words | Meaning if self.by_rank => RANK_WEIGHT,
            WordsStandOut | WordsAsked | Phrase | Overlap | MeaningForAdvice if self.by_rank => 0.0,
            Overlap => self.words * self.meaning * fitted,
            Words | WordsStandOut | WordsAsked | WordsIntroduced | WordsBefore | WordsAround
            | Phrase | WordsLately | Occasion | WordsInConversation | Lead | AnswersByWords
            | WordsOfReply => self.words * fitted,
            Meaning | MeaningForAdvice | MeaningOfOpening | MeaningOfReply | MeaningOfSpeaker
            | AnswersByMeaning => self.meaning * fitted,
            _ => fitted,
        }
    }
}

/// By slot: 60 / (60 + rank), or 0 for a message that has none of the words.
pub(super) struct Ranks {
    pub words: Vec<f32>,
    pub meaning: Vec<f32>,
}

impl Ranks {
    pub fn new(index: &Index, words: &[f32], meaning: &[f32]) -> Self {
        Self {
            words: reciprocal_ranks(index, words, 0.0),
            meaning: reciprocal_ranks(index, meaning, f32::NEG_INFINITY),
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
