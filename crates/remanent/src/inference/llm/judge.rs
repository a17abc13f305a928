//! Asks the LLM which facts contradict or repeat others.

use std::collections::HashSet;

use remanent_facts::Topic;
use remanent_text::terms;
use serde_json::json;

use super::LlmClient;
use super::reply::{Field, Kind, Row, Shape};
use crate::model::Result;
use crate::storage::StoredFact;

const FACT: Field = Field {
    name: "n",
    kind: Kind::Number,
    meaning: ["the number of the fact to retire", "不再需要的那条事实的编号"],
};
const BY: Field = Field {
    name: "by",
    kind: Kind::Number,
    meaning: [
        "the number of the fact that contradicts or contains it",
        "与它矛盾或包含它的那条事实的编号",
    ],
};
const VERDICT: Field = Field {
    name: "verdict",
    kind: Kind::OneOf(&["none", "contradiction", "contained"]),
    meaning: [
        "\"contradiction\", \"contained\" or \"none\"",
        "\"contradiction\"、\"contained\" 或 \"none\"",
    ],
};
const CORRECTED: Field = Field {
    name: "corrected",
    kind: Kind::Text,
    meaning: [
        "what still holds of a contradicted fact, or \"\"",
        "矛盾的事实中依然成立的部分，没有则为 \"\"",
    ],
};
const VERDICTS: Shape = Shape {
    list: "verdicts",
    fields: &[FACT, BY, VERDICT],
    main: "verdict",
    lines: &[&["n", "verdict"]],
};
const CORRECTIONS: Shape = Shape {
    fields: &[FACT, BY, VERDICT, CORRECTED],
    lines: &[&["n", "verdict", "corrected"], &["n", "verdict"]],
    ..VERDICTS
};

/// The positions of a fact to supersede and of the fact that supersedes it.
pub(crate) struct Judgement {
    pub fact: usize,
    pub by: usize,
    pub verdict: Verdict,
}

pub(crate) enum Verdict {
    /// With the part that still holds, if any does.
    Contradicted(Option<String>),
    Contained,
}

impl LlmClient<'_> {
    /// Judges facts that are listed newest first, each with its topic. Only a newer fact can
    /// contradict another.
    pub fn judge(
        &self,
        facts: &[&StoredFact],
        topics: &[Topic],
        long_range: bool,
    ) -> Result<Vec<Judgement>> {
        let (prompt, shape) = match long_range {
            true => ("long_contra_repeat", &CORRECTIONS),
            false => ("contra_repeat", &VERDICTS),
        };
        let numbered = (1..).zip(facts).map(|(n, fact)| {
            json!({ "n": n, "said": fact.last_said().date().to_string(), "text": fact.text })
        });
        let rows = self.ask(prompt, shape, json!({ "facts": Vec::from_iter(numbered) }))?;
        Ok(rows.iter().filter_map(|row| self.judgement(row, facts, topics, long_range)).collect())
    }

    fn judgement(
        &self,
        row: &Row,
        facts: &[&StoredFact],
        topics: &[Topic],
        long_range: bool,
    ) -> Option<Judgement> {
        let word = row.text("verdict")?.to_lowercase();
        let fact = self.position(row, "n", facts.len())?;
        let contradicts = word.starts_with("contradict") || word == "矛盾";
        if !contradicts && !matches!(&*word, "contained" | "被包含") {
            self.ignore("a verdict is neither `contradiction` nor `contained`");
            return None;
        }
        let by = match row.number("by") {
            Some(_) => Some(self.position(row, "by", facts.len())?),
            None => nearest_newer(facts, fact),
        };
        let Some(by) = by.filter(|&by| by < fact || (by > fact && !contradicts)) else {
            self.ignore(format!("its verdict on item {} blames no newer one", fact + 1));
            return None;
        };
        let (old, new) = (facts[fact], facts[by]);
        if contradicts && are_said_together(old, new) {
            self.ignore(format!("items {} and {} come from one message", by + 1, fact + 1));
            return None;
        }
        if contradicts
            && are_unrelated(topics[fact], topics[by])
            && shared(&old.text, &new.text) == 0
        {
            self.ignore(format!("items {} and {} are about different things", by + 1, fact + 1));
            return None;
        }
        if !contradicts && !is_mostly_in(&old.text, &new.text) {
            self.ignore(format!("item {} has too little of item {}", by + 1, fact + 1));
            return None;
        }
        let corrected = row
            .text("corrected")
            .filter(|text| long_range && is_remainder(text, &old.text, &new.text));
        let verdict =
            if contradicts { Verdict::Contradicted(corrected) } else { Verdict::Contained };
        Some(Judgement { fact, by, verdict })
    }
}

/// The most similar newer fact, for a verdict that names no superseding fact.
fn nearest_newer(facts: &[&StoredFact], fact: usize) -> Option<usize> {
    (0..fact).rev().max_by_key(|&newer| shared(&facts[newer].text, &facts[fact].text))
}

/// Returns true if a fact on topic `new` cannot contradict one on `old`. Vague topics exclude
/// nothing, but an unknown one never supersedes a health fact, the worst kind to lose.
fn are_unrelated(old: Topic, new: Topic) -> bool {
    use Topic::{Education, Food, Health, Home, Interests, Other, People, Pets, Work};
    let groups = [&[Home, People][..], &[Work, Education], &[Health, Food, Interests], &[Pets]];
    let group = |topic| groups.iter().position(|group| group.contains(&topic));
    (old, new) == (Health, Other) || group(old).zip(group(new)).is_some_and(|(a, b)| a != b)
}

/// Returns true if both facts have the same latest source, so that neither is newer.
fn are_said_together(a: &StoredFact, b: &StoredFact) -> bool {
    let last = a.sources.last().zip(b.sources.last());
    last.is_some_and(|(a, b)| a.is(&b.conversation, &b.id))
}

/// Returns true if `text` is a part of `old`, with no term taken from `new`.
fn is_remainder(text: &str, old: &str, new: &str) -> bool {
    let (old_terms, new_terms) = (terms(old), terms(new));
    let is_borrowed = |term: &String| new_terms.contains(term) && !old_terms.contains(term);
    text != old && is_mostly_in(text, old) && !terms(text).iter().any(is_borrowed)
}

/// Whether at least half of a text's terms are in another.
fn is_mostly_in(part: &str, whole: &str) -> bool {
    2 * shared(whole, part) >= terms(part).len().max(1)
}

/// How many of the terms of `b` are in `a`.
fn shared(a: &str, b: &str) -> usize {
    let a: HashSet<_> = terms(a).into_iter().collect();
    terms(b).iter().filter(|&term| a.contains(term)).count()
}
