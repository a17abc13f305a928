//! Deep recall: a cross-encoder reads the query beside each of the best candidates.

use remanent_models::Reranker;
use remanent_text::is_mostly_latin;

use super::Query;
use super::search::{Candidate, Found};
use crate::engine::Engine;
use crate::layout::{self, MessageKey};
use crate::{Message, Notice, NoticeKind, Result, Role};

/// How many of the ranker's best the cross-encoder reads.
pub(super) const CANDIDATES: usize = 40;
/// How much of the end of the previous message is shown before a short one.
const LEAD_IN_BYTES: usize = 160;
/// A longer message makes sense alone.
const SHORT_BYTES: usize = 400;

/// Adds the cross-encoder's opinion to the ranker's, which knows things that it does not.
pub(super) fn rerank(engine: &Engine, query: &Query, found: &mut Found) -> Result<()> {
    if found.candidates.is_empty() {
        return Ok(());
    }
    let reranker = if is_mostly_latin(&query.text) || engine.options.reranker.is_some() {
        engine.reranker().map_err(|cause| cause.to_string())
    } else {
        Err("it knows only English".into())
    };
    match reranker {
        Ok(reranker) => {
            let scores = score(engine, reranker, query, found)?;
            // Counting from the lowest keeps those that it read above those that it did not.
            let lowest = scores.iter().copied().fold(f32::INFINITY, f32::min);
            for (candidate, score) in found.candidates.iter_mut().zip(scores) {
                candidate.reranker_share = found.setting.reranker_weight() * (score - lowest);
            }
            found.candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        }
        Err(cause) => {
            found.notices.push(Notice::new(
                NoticeKind::NotReranked,
                format!("the cross-encoder was not used: {cause}"),
            ));
        }
    }
    Ok(())
}

/// The cross-encoder's scores for the first [`CANDIDATES`].
pub(super) fn score(
    engine: &Engine,
    reranker: &dyn Reranker,
    query: &Query,
    found: &Found,
) -> Result<Vec<f32>> {
    let candidates = &found.candidates[..found.candidates.len().min(CANDIDATES)];
    let lead_in = |candidate: &Candidate| {
        candidate.ranked.previous.filter(|_| candidate.message.text.len() < SHORT_BYTES)
    };
    let keys: Vec<MessageKey> = candidates.iter().filter_map(lead_in).map(Into::into).collect();
    let mut previous = layout::read_messages(&*engine.store, &found.user, &keys)?.into_iter();
    let texts: Vec<String> = candidates
        .iter()
        .map(|candidate| {
            let previous = lead_in(candidate).and_then(|_| previous.next().flatten());
            let lead_in = previous
                .filter(|previous| previous.role == Role::User)
                .map(|previous| spoken(&previous, ending(&previous.text)));
            let own =
                spoken(&candidate.message, &candidate.message.text[candidate.passage.clone()]);
            lead_in.map_or_else(|| own.clone(), |lead_in| format!("{lead_in} {own}"))
        })
        .collect();
    Ok(reranker.score(&query.text, &texts.iter().map(String::as_str).collect::<Vec<_>>())?)
}

fn spoken(message: &Message, text: &str) -> String {
    message.name.as_ref().map_or_else(|| text.to_owned(), |name| format!("{name}: {text}"))
}

/// The last words of `text`.
pub(super) fn ending(text: &str) -> &str {
    let text = text.trim();
    if text.len() <= LEAD_IN_BYTES {
        return text;
    }
    let tail = &text[text.ceil_char_boundary(text.len() - LEAD_IN_BYTES)..];
    tail.split_once(' ').map_or(tail, |(_, whole_words)| whole_words)
}
