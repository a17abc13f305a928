//! The grammar of Chinese. See [`crate::language`] for what it provides.

use crate::claim::Term;
use crate::language::{Draft, Parse};

pub(crate) fn drafts(message: &str, _speaker: &str) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let mut at = 0;
    for sentence in remanent_text::sentences(message) {
        let text = sentence.trim();
        if text.starts_with('我') && !text.ends_with(['？', '?']) {
            let start = at + sentence.len() - sentence.trim_start().len();
            drafts.push(Draft { text: text.into(), span: start..start + text.len(), odds: 1.0 });
        }
        at += sentence.len();
    }
    drafts
}

pub(crate) fn parse(text: &str, _subject: &str) -> Parse {
    let terms = remanent_text::terms(text).iter().map(|term| Term::new(term)).collect();
    Parse { terms, ..Parse::default() }
}
