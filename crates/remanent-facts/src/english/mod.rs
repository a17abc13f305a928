//! English: the trained reader and pair classifier, and the few patterns that need no model.

mod pair_classifier;
mod parse;
mod patterns;
mod plain_statements;
mod pronouns;
mod reader;
mod words;

pub(crate) use pair_classifier::classify;
pub(crate) use parse::parse;
pub(crate) use plain_statements::{numbered_subject, statements};
pub(crate) use pronouns::has_dangling_pronoun;
pub(crate) use reader::{Scan, can_label, label, scan};
pub(crate) use words::{has_ending, is_among, is_negated};
