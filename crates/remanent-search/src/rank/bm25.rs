//! Keyword retrieval: scores every message and conversation with BM25.

use foldhash::{HashMap, HashSet};
use remanent_text::{is_about_talking, terms};

use super::branchless_vec::BranchlessVec;
use super::running_stats::{RunningStats, Standardiser};
use crate::Index;
use crate::index::{Slot, TermId};

const K1: f32 = 1.2;
const B: f32 = 0.7;
/// The weight of a fuzzy match, relative to an exact one.
pub(crate) const SPELLING_WEIGHT: f32 = 0.6;
/// The weight of a term such as "tell" or "mention". It is not 0, as it may be the subject: "my
/// talk".
const TALKING_TERM_BOOST: f32 = 0.25;
/// The first uses of a more frequent term get no credit in `introductions`.
const MAX_INTRODUCED_DOC_FREQ: usize = 200;

/// A bit set of the query terms that a message has. Only the first 64 of `query_terms` get a bit.
pub(super) type Mask = u64;

pub(super) struct Bm25Scores {
    /// By slot. The best message scores nearly 1.
    pub scores: Vec<f32>,
    /// By slot.
    pub masks: Vec<Mask>,
    /// By conversation, each scored as one document. The best scores nearly 1.
    pub conversations: Vec<f32>,
    /// The part of a message's score that comes from terms it was among the first to use.
    pub introductions: HashMap<Slot, f32>,
    /// The query terms that are in the index.
    pub terms: HashSet<TermId>,
    /// The terms of the query's question, without those of the background before it.
    pub question: Mask,
    /// By role.
    standardisers: [Standardiser; 2],
    /// Each term's weight, by its bit in a mask.
    weights: Vec<f32>,
    /// The total weight of the query's terms, including those that no message has.
    total_weight: f32,
}

struct QueryTerm {
    /// Its idf among all messages, times `boost`.
    weight: f32,
    boost: f32,
    exact: Option<TermId>,
    spellings: Vec<TermId>,
    in_question: bool,
}

impl QueryTerm {
    /// The weight of one spelling of the term, by role. People's messages get their own idf, since
    /// an assistant's long replies make most terms look common.
    fn weights(&self, index: &Index, form: TermId) -> [f32; 2] {
        let weight = self.weight.min(self.boost * idf(index.doc_freq(form), index.total()));
        if index.by_role[1].messages == 0 {
            return [weight; 2];
        }
        let by_people = |id| self.boost * idf(index.human_doc_freq(id), index.by_role[0].messages);
        let ceiling = self.exact.filter(|&exact| exact != form).map_or(f32::MAX, by_people);
        [by_people(form).min(ceiling), weight]
    }
}

/// BM25's inverse document frequency, for a term that is in `doc_freq` of `total` documents.
pub(crate) fn idf(doc_freq: usize, total: usize) -> f32 {
    (1.0 + (total.saturating_sub(doc_freq) as f32 + 0.5) / (doc_freq as f32 + 0.5)).ln()
}

/// The multiplier of a query term's idf.
pub(crate) fn boost(term: &str) -> f32 {
    if is_about_talking(term) { TALKING_TERM_BOOST } else { 1.0 }
}

pub(crate) fn saturated_tf(count: u32, relative_length: f32) -> f32 {
    let count = count as f32;
    count * (K1 + 1.0) / (count + K1 * (1.0 + B * (relative_length - 1.0)))
}

impl Bm25Scores {
    pub fn new(index: &Index, text: &str, question: &str) -> Self {
        let (terms, total_weight) = query_terms(index, text, question);
        let per_length = index.by_role.map(|role| role.messages as f32 / role.terms.max(1) as f32);
        let mut scores = vec![0.0; index.entries.len()];
        let mut masks = vec![0; index.entries.len()];
        let mut conversations = ConversationScores::new(index);
        let mut introductions = HashMap::default();
        let (mut question, mut matched) = (0, BranchlessVec::default());

        for (place, term) in terms.iter().enumerate() {
            let bit = Mask::checked_shl(1, place as u32).unwrap_or(0);
            question |= if term.in_question { bit } else { 0 };
            let mut early_uses = Vec::new();
            let forms = term.exact.iter().map(|&id| (id, 1.0));
            for (id, share) in forms.chain(term.spellings.iter().map(|&id| (id, SPELLING_WEIGHT))) {
                let postings = index.keywords.postings(id);
                let weights = term.weights(index, id).map(|weight| share * weight);
                let is_introduced = index.doc_freq(id) <= MAX_INTRODUCED_DOC_FREQ;
                matched.reserve(postings.len());
                conversations.touched.reserve(postings.len());
                for posting in postings {
                    let (slot, entry) =
                        (posting.slot as usize, &index.entries[posting.slot as usize]);
                    if masks[slot] & bit != 0 {
                        continue;
                    }
                    let score = weights[entry.role()]
                        * saturated_tf(
                            posting.count,
                            entry.length as f32 * per_length[entry.role()],
                        );
                    matched.push_if(scores[slot] == 0.0, posting.slot);
                    scores[slot] += score;
                    masks[slot] |= bit;
                    conversations.count(entry.conversation, posting.count);
                    if is_introduced && !entry.from_assistant {
                        early_uses.push((index.details[slot].key, posting.slot, score));
                    }
                }
            }
            conversations.finish_term(index);
            early_uses.sort_unstable_by_key(|&(key, ..)| key);
            for (&(_, slot, score), nth) in early_uses.iter().zip(1..=8_u8) {
                *introductions.entry(slot).or_default() += score / f32::from(nth);
            }
        }

        // Normalise by the best score plus a margin, so that a weak best match stays well below 1.
        let matched = matched.take().iter().map(|&slot| slot as usize);
        let best = matched.clone().map(|slot| scores[slot]).fold(0.0, f32::max);
        let scale = 1.0 / (best + 0.1 * idf(1, index.total()));
        let mut role_stats = index.by_role.map(|role| RunningStats::of_zeros(role.messages));
        for slot in matched {
            scores[slot] *= scale;
            role_stats[usize::from(index.from_assistant[slot])].include(scores[slot]);
        }
        introductions.values_mut().for_each(|score| *score *= scale);
        Self {
            scores,
            masks,
            conversations: match &index.corpus {
                Some(corpus) => corpus.conversations.clone(),
                None => conversations.scaled(),
            },
            introductions,
            terms: terms.iter().filter_map(|term| term.exact).collect(),
            question,
            standardisers: role_stats.map(|stats| stats.with_prior(0.02, 0.1)),
            weights: terms.iter().take(Mask::BITS as usize).map(|term| term.weight).collect(),
            total_weight,
        }
    }

    /// The z-score of the message's BM25 among messages of the same role.
    pub fn z_score(&self, index: &Index, slot: Slot) -> f32 {
        self.standardisers[index.entries[slot as usize].role()].of(self.scores[slot as usize])
    }

    /// The summed weight of the terms in `mask`.
    pub fn weight(&self, mut mask: Mask) -> f32 {
        let mut weight = 0.0;
        while mask != 0 {
            weight += self.weights.get(mask.trailing_zeros() as usize).unwrap_or(&0.0);
            mask &= mask - 1;
        }
        weight
    }

    /// The share of the whole query that the terms in `mask` make up.
    pub fn coverage(&self, mask: Mask) -> f32 {
        self.weight(mask) / self.total_weight.max(f32::EPSILON)
    }
}

/// Returns the query's terms that some message has, and the total weight of all its terms. The
/// question's terms come first, then the rarest.
fn query_terms(index: &Index, text: &str, question: &str) -> (Vec<QueryTerm>, f32) {
    let asked: HashSet<String> = terms(question).into_iter().collect();
    let mut texts = terms(text);
    texts.sort_unstable();
    texts.dedup();
    let look_for_spellings = texts.len() <= Mask::BITS as usize;
    let mut found: Vec<_> = texts
        .iter()
        .map(|text| {
            let exact = index.keywords.find(text);
            let doc_freq = exact.map_or(1, |id| index.doc_freq(id));
            let boost = boost(text);
            QueryTerm {
                weight: boost * idf(doc_freq, index.total()),
                boost,
                exact,
                spellings: if look_for_spellings {
                    index.keywords.spellings(text)
                } else {
                    Vec::new()
                },
                in_question: asked.contains(text),
            }
        })
        .collect();
    let total_weight = found.iter().map(|term| term.weight).sum();
    found.retain(|term| term.exact.is_some() || !term.spellings.is_empty());
    found.sort_by(|a, b| b.in_question.cmp(&a.in_question).then(b.weight.total_cmp(&a.weight)));
    (found, total_weight)
}

/// The factor that scales the best conversation's score to nearly 1.
pub(crate) fn conversation_scale(scores: impl Iterator<Item = f32>) -> f32 {
    1.0 / (scores.fold(0.0, f32::max) + 0.1)
}

/// BM25 over whole conversations, accumulated term at a time.
struct ConversationScores {
    scores: Vec<f32>,
    counts: Vec<u32>,
    touched: BranchlessVec,
}

impl ConversationScores {
    fn new(index: &Index) -> Self {
        let count = index.conversations.id_count();
        Self { scores: vec![0.0; count], counts: vec![0; count], touched: BranchlessVec::default() }
    }

    fn count(&mut self, conversation: u32, occurrences: u32) {
        let count = &mut self.counts[conversation as usize];
        self.touched.push_if(*count == 0, conversation);
        *count += occurrences;
    }

    fn finish_term(&mut self, index: &Index) {
        let total = index.conversations.live_count();
        let per_length =
            total as f32 / (index.by_role[0].terms + index.by_role[1].terms).max(1) as f32;
        let touched = self.touched.take();
        let weight = idf(touched.len(), total);
        for &id in touched {
            let count = std::mem::take(&mut self.counts[id as usize]);
            self.scores[id as usize] +=
                weight * saturated_tf(count, index.conversations.length(id) as f32 * per_length);
        }
    }

    fn scaled(mut self) -> Vec<f32> {
        let scale = conversation_scale(self.scores.iter().copied());
        self.scores.iter_mut().for_each(|score| *score *= scale);
        self.scores
    }
}
