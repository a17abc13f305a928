//! What the reader is given, and what it finds there.

use std::ops::Range;

use crate::Labels;

/// One message of a conversation.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// Who said it. `None` is the assistant.
    pub speaker: Option<&'a str>,
    /// What was said.
    pub text: &'a str,
    /// Whether to find its facts. The other turns are context.
    pub is_new: bool,
    /// Whether so much time has passed since the turn before that any role-play is over.
    pub follows_pause: bool,
}

impl<'a> Turn<'a> {
    /// A message to find facts in.
    pub fn new(speaker: &'a str, text: &'a str) -> Self {
        Self { speaker: Some(speaker), text, is_new: true, follows_pause: false }
    }
}

/// What one message says.
#[derive(Clone, Default)]
pub struct Reading {
    /// Its facts, in order.
    pub statements: Vec<Statement>,
    /// The byte ranges that are someone else's words, or made up. They may overlap.
    pub not_own: Vec<Range<usize>>,
    /// It is in English, and there was no trained reader, so most of its facts were missed.
    pub is_partial: bool,
}

/// A lasting fact that a message states.
#[derive(Clone)]
pub struct Statement {
    /// The speaker's words, completed so that they make sense without their context.
    pub text: String,
    /// Its byte range in the message. The spans of one message never overlap.
    pub span: Range<usize>,
    /// How many turns back the message is whose words complete it, if that is another.
    pub completed_from: Option<usize>,
    /// Present if the trained reader found it.
    pub labels: Option<Labels>,
}

impl Statement {
    pub(crate) fn new(text: String, span: Range<usize>) -> Self {
        Self { text, span, completed_from: None, labels: None }
    }
}
