//! Finds forgotten words where an agent has copied or reworded them, and blanks them.

use std::collections::{HashMap, HashSet};

use remanent_text::{sentences, terms};
use serde_json::Value;

const BLANK: &str = "[…]";
/// A shorter word that was said by itself is too common to look for.
const SHORTEST_LONE_TERM: usize = 6;

/// How much a sentence must share with a forgotten one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// For data, where single words have a meaning to a program: all of the forgotten sentence's
    /// terms, or several that are most of its own.
    Close,
    /// For an agent's notes, which are terse: half of its own terms will do.
    Loose,
}

/// The sentences that are being forgotten.
#[derive(Default)]
pub(super) struct Echoes {
    /// The sentences that have each term.
    postings: HashMap<String, Vec<usize>>,
    /// How many terms make a quotation of each sentence.
    sizes: Vec<usize>,
}

impl Echoes {
    pub fn add(&mut self, text: &str) {
        for sentence in sentences(text) {
            let own: HashSet<_> = terms(sentence).into_iter().collect();
            let is_telling = own.iter().any(|term| term.len() >= SHORTEST_LONE_TERM);
            let size = own.len().max(if is_telling { 1 } else { 2 });
            for term in own {
                self.postings.entry(term).or_default().push(self.sizes.len());
            }
            self.sizes.push(size);
        }
    }

    pub fn are_in(&self, text: &str) -> bool {
        sentences(text).any(|it| self.is_echo(it, Likeness::Close))
    }

    fn is_echo(&self, sentence: &str, likeness: Likeness) -> bool {
        if self.postings.is_empty() {
            return false;
        }
        let own: HashSet<_> = terms(sentence).into_iter().collect();
        let mut shared = HashMap::new();
        for &forgotten in own.iter().filter_map(|term| self.postings.get(term)).flatten() {
            *shared.entry(forgotten).or_insert(0) += 1;
        }
        shared.into_iter().any(|(forgotten, count)| {
            count == self.sizes[forgotten]
                || match likeness {
                    Likeness::Close => count > 1 && count * 2 > own.len(),
                    Likeness::Loose => count * 2 >= own.len(),
                }
        })
    }

    /// Text that is JSON stays JSON.
    pub fn blank(&self, text: &mut String, likeness: Likeness) {
        if let Ok(before @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
            let mut after = before.clone();
            self.blank_value(&mut after, likeness);
            if after != before {
                *text = after.to_string();
            }
            return;
        }
        let echoes = sentences(text).map(str::trim).filter(|it| self.is_echo(it, likeness));
        let start = |sentence: &str| sentence.as_ptr().addr() - text.as_ptr().addr();
        let spans: Vec<_> = echoes.map(|it| start(it)..start(it) + it.len()).collect();
        spans.into_iter().rev().for_each(|span| text.replace_range(span, BLANK));
    }

    pub fn blank_value(&self, value: &mut Value, likeness: Likeness) {
        match value {
            Value::String(text) => self.blank(text, likeness),
            Value::Number(number) if self.is_echo(&number.to_string(), likeness) => {
                *value = Value::Null;
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.blank_value(it, likeness)),
            Value::Object(map) => map.values_mut().for_each(|it| self.blank_value(it, likeness)),
            _ => {}
        }
    }
}
