//! A clause's subject, verb, tense, polarity and mood.

mod subject;
mod verbs;

pub(super) use subject::opens_adverbial;
use subject::{dropped_subject, is_verbless, opening_length, subject};

use crate::english::tokens::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// "I", "we", "Sam and I".
    Speaker,
    /// Left out, as in chat and notes: "just moved", "Prefers tea".
    Dropped,
    /// "my sister", "Mum".
    Mine,
    Named,
    /// "the launch".
    Definite,
    /// "it", "her name".
    Pronoun,
    Listener,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tense {
    Present,
    Progressive,
    Perfect,
    Past,
    /// "used to".
    Former,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mood {
    Actual,
    /// "going to", "plan to", "want to".
    Intended,
    /// "will", "have to": in chat, mostly a promise or a chore.
    Promised,
    /// "would", "might".
    Imagined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Steady,
    /// "started running".
    Begun,
    /// "stopped running".
    Stopped,
}

#[derive(Clone, Copy)]
pub(super) struct Clause<'t> {
    pub all: &'t [Token<'t>],
    pub subject: Subject,
    pub subject_words: &'t [Token<'t>],
    /// The main verb. A verbless clause ("allergic to nuts") has none, and means "be".
    pub main: Option<&'t Token<'t>>,
    /// All that follows the main verb.
    pub rest: &'t [Token<'t>],
    pub tense: Tense,
    pub mood: Mood,
    pub phase: Phase,
    pub is_negated: bool,
    pub is_passive: bool,
}

impl<'t> Clause<'t> {
    /// Reads a statement. A question, a command or a fragment gives `None`.
    pub fn read(all: &'t [Token<'t>]) -> Option<Self> {
        let tokens = &all[opening_length(all)..];
        let (subject, length) = subject(tokens).or_else(|| dropped_subject(tokens))?;
        let mut clause = Self {
            all,
            subject,
            subject_words: &tokens[..length],
            main: None,
            rest: &tokens[length..],
            tense: Tense::Present,
            mood: Mood::Actual,
            phase: Phase::Steady,
            is_negated: false,
            is_passive: false,
        };
        if subject == Subject::Dropped && is_verbless(tokens) {
            clause.skip_adverbs();
        } else {
            clause.read_verbs()?;
        }
        Some(clause)
    }

    pub fn verb(&self) -> &'static str {
        self.main.map_or("be", |main| main.verb)
    }

    pub fn is_verb(&self, verbs: &str) -> bool {
        crate::english::tokens::is_among(self.verb(), verbs)
    }

    pub fn is_about_speaker(&self) -> bool {
        matches!(self.subject, Subject::Speaker | Subject::Dropped)
    }
}
