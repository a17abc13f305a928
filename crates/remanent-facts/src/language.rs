//! The interface of a language's grammar, and the choice of grammar for a text.
//!
//! A grammar is a module with four functions, none of which uses a model:
//!
//! - `candidates(message: &str, speaker: &str) -> Vec<CandidateClause>` finds the clauses that may
//!   state lasting facts. It gets the whole message, since a request or a quotation changes how the
//!   sentences after it are read.
//! - `parse(text: &str, subject: &str) -> Parse` parses one fact. The text may be a candidate's, or
//!   have no subject, or name `subject` or "the user" in place of "I".
//! - `whole_message(message: &str) -> Option<CandidateClause>` makes one candidate of everything
//!   that a short message states.
//! - `surface_features(text: &str) -> Option<SurfaceFeatures>` describes a short fact.
//!
//! All run in linear time.

use std::ops::Range;

use crate::claim::{Claim, Status, Terms};
use crate::surface_features::SurfaceFeatures;
use crate::{Topic, chinese, english};

/// A clause that may state a lasting fact.
#[derive(Debug)]
pub(crate) struct CandidateClause {
    /// The speaker's words, rewritten to make sense without their context.
    pub text: String,
    /// Its byte range in the message. Candidates are in order and never overlap.
    pub span: Range<usize>,
    /// The grammar's log-odds that it is a lasting fact. A model that supports the language adds
    /// its own, and the candidate is kept if the sum is positive. Every candidate costs an
    /// embedding.
    pub odds: f32,
}

/// The grammar's analysis of one fact.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parse {
    /// If there are none, only a fact with the same words counts as the same.
    pub claims: Vec<Claim>,
    /// Every content term, except those that an attribute represents ("live", "name"). A later fact
    /// with a term that the earlier one lacks is not a repeat of it.
    pub terms: Terms,
    /// Those of `terms` that are numbers, dates or names, which no paraphrase may change.
    pub specifics: Terms,
    /// The topic, if the grammar can determine it.
    pub topic: Option<Topic>,
    /// The things that it lists, if there are several.
    pub list: List,
}

/// The parts of a fact that can be superseded independently.
#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    /// The claims of each independent clause.
    pub clauses: Vec<Vec<Claim>>,
    /// The terms of each value that "and" joins to another: "a cat", "a dog".
    pub values: Vec<Terms>,
}

impl List {
    pub fn add_clause(&mut self, claims: &[Claim]) {
        if claims.first().is_some_and(|it| {
            matches!(it.status, Status::Holds | Status::Presumed | Status::Denied)
        }) {
            self.clauses.push(claims.into());
        }
    }

    pub fn add_values(&mut self, values: impl Iterator<Item = Terms>) {
        let values: Vec<_> = values.filter(|value| !value.is_empty()).collect();
        if values.len() > 1 {
            self.values.extend(values);
        }
    }

    /// Drops a single clause, which is not a list.
    pub fn finished(self) -> Self {
        if self.clauses.len() > 1 { self } else { Self { clauses: Vec::new(), ..self } }
    }
}

/// Whether `text` is for the Chinese grammar. A character counts as much as a short word.
pub(crate) fn is_chinese(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let han = text.chars().filter(|c| matches!(c, '\u{3400}'..='\u{9FFF}')).count();
    han > 0 && han * 8 >= text.bytes().filter(u8::is_ascii_alphabetic).count()
}

pub(crate) fn candidates(message: &str, speaker: &str) -> Vec<CandidateClause> {
    if is_chinese(message) {
        chinese::candidates(message, speaker)
    } else {
        english::candidates(message, speaker)
    }
}

pub(crate) fn parse(text: &str, subject: &str) -> Parse {
    if is_chinese(text) { chinese::parse(text, subject) } else { english::parse(text, subject) }
}

pub(crate) fn whole_message(message: &str) -> Option<CandidateClause> {
    if is_chinese(message) {
        chinese::whole_message(message)
    } else {
        english::whole_message(message)
    }
}

pub(crate) fn surface_features(text: &str) -> Option<SurfaceFeatures> {
    if is_chinese(text) { chinese::surface_features(text) } else { english::surface_features(text) }
}
