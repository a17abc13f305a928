//! Tells which language's reader a text is for, and defines what each makes of a fact.

use std::ops::Range;

use crate::claim::{Claim, Status, Terms};
use crate::{Slot, Topic, european};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    /// Also any other text in the Latin script that is not recognised.
    English,
    Chinese,
    Other,
}

impl Language {
    pub fn of(text: &str) -> Self {
        if is_chinese(text) {
            Self::Chinese
        } else if remanent_text::is_mostly_latin(text) && !european::is_foreign(text) {
            Self::English
        } else {
            Self::Other
        }
    }
}

/// A character counts as much as a short word.
fn is_chinese(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let han = text.chars().filter(|c| matches!(c, '\u{3400}'..='\u{9FFF}')).count();
    han > 0 && han * 8 >= text.bytes().filter(u8::is_ascii_alphabetic).count()
}

/// What rules make of one fact, with no model. It may have no subject, or name the speaker.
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
    /// The speaker's attributes, and their values as byte ranges of the text.
    pub values: Vec<(Slot, Range<usize>)>,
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
