//! Selects the signals' weights, which depend on the kind of history that is searched.

use super::fusion::FusionWeights;
use super::signals::{Signal, Values};
use super::weights::RANKING;
use crate::Index;

/// The kind of history that is searched, and the models in use.
#[derive(Clone, Copy, Debug)]
pub struct RankingProfile {
    /// The share of messages that are in chats with an assistant that writes at length.
    pub long_replies: f32,
    /// The share that are one person's notes. The rest are in dialogues of short turns.
    pub notes: f32,
    /// No vectors could be used.
    pub words_only: bool,
    /// The cross-encoder has scored the candidates.
    pub deep: bool,
    fusion: FusionWeights,
}

impl RankingProfile {
    pub(super) fn of(index: &Index, words_only: bool, fusion: FusionWeights) -> Self {
        let (with_assistant, notes) = index.mix().shares();
        let [user, assistant] =
            index.by_role.map(|role| (role.terms + 1) as f32 / (role.messages + 1) as f32);
        // If the assistant's turns are as short as the user's, the chat counts as a dialogue.
        let wordiness = ((assistant / user - 1.5) / 1.5).clamp(0.0, 1.0);
        Self { long_replies: with_assistant * wordiness, notes, words_only, deep: false, fusion }
    }

    /// The coefficient of each column of weights: dialogues, long replies and notes, and then the
    /// adjustments for keywords only, deep dialogues and deep long replies.
    pub fn mix(self) -> [f32; 6] {
        let Self { long_replies, notes, .. } = self;
        let dialogues = 1.0 - long_replies - notes;
        let deep = |share: f32| f32::from(self.deep) * (share + notes / 2.0);
        [
            dialogues,
            long_replies,
            notes,
            f32::from(self.words_only),
            deep(dialogues),
            deep(long_replies),
        ]
    }

    /// The weight of each of [`Signal::ALL`].
    pub fn weights(self) -> [f32; Signal::ALL.len()] {
        let mix = self.mix();
        let mixed = |row: [f32; 6]| row.iter().zip(mix).map(|(weight, share)| weight * share).sum();
        Signal::ALL.map(|signal| self.fusion.weight(signal, mixed(RANKING[signal as usize].1)))
    }
}

pub(super) fn weighted_sum(signals: &Values, weights: &Values) -> f32 {
    signals.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_weights_are_in_the_order_of_the_signals() {
        assert_eq!(RANKING.map(|(name, _)| name), Signal::ALL.map(Signal::name));
    }
}
