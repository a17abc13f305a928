//! Deep recall: a cross-encoder reads the query beside each of the best candidates.
//!
//! Its scores are added as signals, since the ranker has information that it lacks.

use remanent_models::Reranker;
use remanent_search::Signal;
use remanent_text::{is_about_talking, terms};

use super::search::{Candidate, Found};
use super::{Query, Recall};
use crate::model::{Error, ErrorKind, Message, Notice, Result, Role};
use crate::storage::MessageKey;

/// How many of the ranker's best the cross-encoder reads.
pub(super) const CANDIDATES: usize = 40;
/// It was trained on web searches, and a longer request does better as its keywords.
const SEARCH_LIKE_WORDS: usize = 14;
/// How much of a turn is read: of the candidate's, of a long partner's, and of the end of a short one's.
const OWN_BYTES: usize = 800;
const PARTNER_BYTES: usize = 320;
const LEAD_IN_BYTES: usize = 160;
/// Brings its scores to about the range of the other signals.
const SCALE: f32 = 0.25;

/// Reranks the candidates, or adds a notice of why it could not.
pub(super) fn rerank(recall: &Recall<'_>, query: &Query, found: &mut Found) -> Result<()> {
    if found.candidates.is_empty() {
        return Ok(());
    }
    let measured = match recall.models.can_rerank(&query.text) {
        true => {
            recall.models.reranker().and_then(|reranker| measure(recall, reranker, query, found))
        }
        false => Err(Error::new(ErrorKind::Model, "it knows only English")),
    };
    match measured {
        Ok(()) => {
            found.candidates.iter_mut().for_each(|it| it.ranked.rescore(found.profile));
            found.candidates.sort_by(|a, b| b.ranked.score.total_cmp(&a.ranked.score));
        }
        Err(cause) if cause.kind() == ErrorKind::Store => return Err(cause),
        Err(cause) => found.notices.push(Notice::not_reranked(cause)),
    }
    Ok(())
}

/// Fills in the deep signals.
pub(super) fn measure(
    recall: &Recall<'_>,
    reranker: &dyn Reranker,
    query: &Query,
    found: &mut Found,
) -> Result<()> {
    let read = &found.candidates[..found.candidates.len().min(CANDIDATES)];
    let score = |query: &str, texts: Vec<String>| -> Result<Vec<f32>> {
        let scores =
            reranker.score(query, &texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(scores.iter().map(|score| SCALE * score).collect())
    };
    let alone = read.iter().map(|candidate| own_text(candidate, OWN_BYTES)).collect();
    let distinct = read.iter().map(|it| it.ranked.signals[Signal::Distinct as usize]).collect();
    for (signal, values) in [
        (Signal::Distinct, distinct),
        (Signal::Reranker, score(&as_search(&query.text), alone)?),
        (Signal::RerankerInExchange, score(&query.text, exchanges(recall, found, read)?)?),
    ] {
        // Subtracting the minimum gives unread candidates the lowest score of those that were read.
        let lowest = values.iter().copied().fold(f32::INFINITY, f32::min);
        for (candidate, value) in found.candidates.iter_mut().zip(values) {
            candidate.ranked.signals[signal as usize] = value - lowest;
        }
    }
    found.profile.deep = true;
    Ok(())
}

fn as_search(query: &str) -> String {
    let words: Vec<&str> = query.split_whitespace().collect();
    let has_subject = |word: &&str| terms(word).iter().any(|term| !is_about_talking(term));
    let keywords = words.iter().copied().filter(has_subject);
    let keywords = keywords.map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    let keywords: Vec<&str> = keywords.collect();
    if words.len() <= SEARCH_LIKE_WORDS || keywords.is_empty() {
        query.into()
    } else {
        keywords.join(" ")
    }
}

/// Each candidate with its partner: among long replies a request goes with its reply, and
/// elsewhere a message goes with the end of the one before.
fn exchanges(recall: &Recall<'_>, found: &Found, candidates: &[Candidate]) -> Result<Vec<String>> {
    let long_replies = found.profile.long_replies > 0.5;
    let is_request = |candidate: &Candidate| long_replies && candidate.message.role == Role::User;
    let partner = |candidate: &Candidate| {
        if is_request(candidate) { candidate.ranked.next } else { candidate.ranked.previous }
    };
    let keys: Vec<MessageKey> = candidates.iter().filter_map(partner).map(Into::into).collect();
    let mut partners = recall.db.read_sanitised(&found.user, &keys)?.into_iter();
    let exchange = |candidate| {
        let Some(other) = partner(candidate).and_then(|_| partners.next().flatten()) else {
            return own_text(candidate, OWN_BYTES);
        };
        let opening = beginning(&other.text, PARTNER_BYTES);
        if is_request(candidate) {
            format!("{} {opening}", own_text(candidate, PARTNER_BYTES))
        } else if long_replies {
            format!("{opening} {}", own_text(candidate, PARTNER_BYTES))
        } else {
            format!(
                "{} {}",
                with_speaker(&other, ending(&other.text)),
                own_text(candidate, OWN_BYTES)
            )
        }
    };
    Ok(candidates.iter().map(exchange).collect())
}

fn own_text(candidate: &Candidate, bytes: usize) -> String {
    with_speaker(
        &candidate.message,
        beginning(&candidate.message.text[candidate.passage.clone()], bytes),
    )
}

fn with_speaker(message: &Message, text: &str) -> String {
    message.name.as_ref().map_or_else(|| text.to_owned(), |name| format!("{name}: {text}"))
}

fn beginning(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn ending(text: &str) -> &str {
    match text.trim().len().checked_sub(LEAD_IN_BYTES) {
        Some(excess) => {
            let tail = &text[text.ceil_char_boundary(excess)..];
            tail.split_once(' ').map_or(tail, |(_, whole_words)| whole_words)
        }
        None => text,
    }
}
