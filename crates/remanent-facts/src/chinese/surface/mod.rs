//! Lexical features of a short fact, for the judge. Unlike claims, they need no successful parse.

mod extract;

pub(crate) use extract::surface_features;

use crate::claim::{Term, Terms};

/// A class of cue words that show how a fact relates to the previous state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    /// "now", "these days".
    Now,
    /// "from now on".
    Henceforth,
    /// "switched", "renamed", "instead".
    Swap,
    /// "quit", "no more".
    Stop,
    /// "raised", "down to".
    Shift,
    /// "finally", "passed".
    Outcome,
    /// "new", "started".
    Fresh,
    /// "correction", "scratch that".
    Correction,
    /// "also", "another".
    Addition,
    /// "used to", "as a child".
    Former,
    /// "hoping to", "next year".
    Plan,
    /// "today", "borrowed".
    Brief,
    /// "still", "as I said".
    Still,
    /// "every", "usually".
    Habit,
    Negation,
    Liking,
    Dislike,
    /// A verb in the past, or 了.
    Done,
    /// The fact starts with someone else, and does not mention the speaker afterwards.
    ThirdParty,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cues(u32);

impl Cues {
    pub fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u32;
    }

    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }

    pub fn has_any(self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    /// How many of the cues announce a change.
    pub fn changes(self) -> usize {
        use Cue::{Correction, Henceforth, Now, Outcome, Shift, Stop, Swap};
        let changes = [Now, Henceforth, Swap, Stop, Shift, Outcome, Correction];
        changes.into_iter().filter(|&cue| self.has(cue)).count()
    }

    /// Whether the polarity is negative. "I hate it" agrees with "I don't like it".
    pub fn is_negative(self) -> bool {
        self.has(Cue::Negation) || self.has(Cue::Dislike)
    }
}

#[derive(Clone, Default)]
pub(crate) struct SurfaceFeatures {
    pub cues: Cues,
    /// A bit for each semantic field that its words belong to, so that "earn" matches "salary".
    pub fields: u64,
    /// Its content words. In Chinese, character bigrams.
    pub words: Terms,
    /// Coarser than `words`: their prefixes, or single characters.
    pub roots: Terms,
    /// Its first roots, which tend to be the subject.
    pub head: Terms,
    /// Its last roots, which tend to be the value.
    pub tail: Terms,
    /// The roots of what it says is over or denied.
    pub ended: Terms,
    /// The roots of the head of what is ended or swapped: "charger" in "lost my Kindle charger".
    pub object: Terms,
    /// The roots before its verb: "album" in "my favourite album is now Blue".
    pub theme: Terms,
    pub numbers: Terms,
    pub dates: Terms,
    pub names: Terms,
    /// Other people, and pets: "sister", "landlord".
    pub people: Terms,
    /// Modifiers that distinguish things of one kind: "left", "spare", "weekend".
    pub contrasts: Terms,
    /// Its length in content words.
    pub size: f32,
}

impl SurfaceFeatures {
    pub fn bytes(&self) -> usize {
        let Self { words, roots, head, tail, ended, object, theme, numbers, dates, names, .. } =
            self;
        let sets = [words, roots, head, tail, ended, object, theme, numbers, dates, names];
        let terms = sets.iter().map(|set| set.len()).sum::<usize>();
        size_of::<Self>() + (terms + self.people.len() + self.contrasts.len()) * size_of::<Term>()
    }
}
