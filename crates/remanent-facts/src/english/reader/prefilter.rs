//! Skips the sentences that plainly say nothing, which are most of chat, before the reader runs.
//! `training/facts/prefilter.py` fits its weights.

use std::ops::Range;

use crate::Turn;
use crate::claim::Term;
use crate::english::statements;
use crate::english::words::{FIRST_PERSON, has_word, plain, words};

/// A signed weight for each bucket of hashed words and pairs of words.
static WEIGHTS: &[u8; 1 << 16] = include_bytes!("../../../weights/prefilter.bin");
/// Any message this short may be an answer, whatever its words.
const ANSWER_BYTES: usize = 60;
/// A longer sentence is pasted data.
const LONGEST_SENTENCE: usize = 1200;
/// Of a longer message, the reader sees only the opening and the sentences that pass.
const LONGEST_FRAMED: usize = 2000;

/// The parts of the last turn that the reader must see.
pub(super) fn needed(turns: &[Turn]) -> Vec<Range<usize>> {
    let [before @ .., turn] = turns else { return Vec::new() };
    let is_asked =
        before.last().is_some_and(|it| it.speaker != turn.speaker && it.text.contains('?'));
    let is_answer = is_asked && turn.text.len() <= ANSWER_BYTES;
    let (mut at, mut sentences) = (0, Vec::new());
    for sentence in remanent_text::sentences(turn.text) {
        let is_short = sentence.len() <= LONGEST_SENTENCE;
        // A few words are too little evidence for a linear model.
        let is_terse = turn.text.len() <= ANSWER_BYTES && has_word(sentence, FIRST_PERSON);
        let passes = is_short
            && (is_answer
                || is_terse
                || passes(sentence.trim())
                || !statements(sentence).is_empty());
        sentences.push((at..at + sentence.len(), passes));
        at += sentence.len();
    }
    // Pasted text is known by all that is around it.
    let is_framed = turn.text.len() <= LONGEST_FRAMED && turn.text.contains(['\n', ':']);
    if is_framed && sentences.iter().any(|(_, passes)| *passes) {
        return Vec::from_iter(Some(0..turn.text.len()));
    }
    // The sentence before a fact may say whose it is, or what its "it" stands for.
    let is_needed = |at: &usize| {
        let introduces = sentences[*at].0.len() <= LONGEST_SENTENCE
            && !turn.text[sentences[*at].0.clone()].trim_end().ends_with('!');
        sentences[*at].1
            || introduces
                && (sentences.get(at + 1).is_some_and(|next| next.1)
                    || *at == 0 && turn.text.len() > LONGEST_FRAMED)
    };
    (0..sentences.len()).filter(is_needed).map(|at| sentences[at].0.clone()).collect()
}

fn passes(sentence: &str) -> bool {
    let inner = words(sentence).into_iter().map(|span| plain(&sentence[span]));
    let words: Vec<String> = ["^".into()].into_iter().chain(inner).chain(["$".into()]).collect();
    let pairs = words.windows(2).map(|pair| Term::new(&pair.join(" ")));
    let hashes = words.iter().map(|word| Term::new(word)).chain(pairs);
    let mut buckets: Vec<_> = hashes.map(|hash| hash.0 as usize % WEIGHTS.len()).collect();
    buckets.sort_unstable();
    buckets.dedup();
    buckets.iter().map(|&bucket| i32::from(WEIGHTS[bucket] as i8)).sum::<i32>() > 0
}
