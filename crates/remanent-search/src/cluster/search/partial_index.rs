//! An in-memory index of only the documents that one search reads, for the ranker.
//!
//! Each window of consecutive turns becomes a separate conversation, so that turns on either side
//! of a gap are not treated as neighbours.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::ClusterSearcher;
use crate::index::{CorpusStats, Sample, Slot};
use crate::rank::expansion::{FEEDBACK_HITS, MAX_DOC_FREQ};
use crate::rank::neighbours::{LOOK_BACK, RADIUS};
use crate::rank::scan::SEEDS_WITH_NEIGHBOURS;
use crate::{Document, Index, Key, Query, Result};

/// The most turns read after a match. The neighbours of the top matches are candidates too, and
/// need their own neighbours.
const MAX_TURNS_AFTER: usize = RADIUS + 2;

pub(super) struct PartialIndex<'a> {
    searcher: &'a ClusterSearcher<'a>,
    pub index: Index,
    /// Each term's document frequency, by role.
    pub doc_freqs: HashMap<String, [usize; 2]>,
    /// BM25 of each conversation, by its digest.
    pub conversation_scores: HashMap<u64, f32>,
    /// Each document's original conversation.
    conversations: HashMap<Key, String>,
    uses_vectors: bool,
}

impl<'a> PartialIndex<'a> {
    pub fn new(searcher: &'a ClusterSearcher<'a>, query: &Query<'_>) -> Result<Self> {
        let (stats, uses_vectors) = (searcher.stats, query.usable_vector().is_some());
        let stored = searcher.model.map_or(0, |model| stats.embedded(model));
        let embedded = stored + searcher.recent.len();
        let sample = if uses_vectors { sample(searcher, embedded)? } else { Sample::default() };
        let mut index = Index::default();
        (index.speakers, index.by_role) = (stats.speakers(), stats.by_role);
        index.corpus = Some(Box::new(CorpusStats {
            mix: stats.mix,
            embedded,
            sample,
            ..CorpusStats::default()
        }));
        let (doc_freqs, conversation_scores, conversations) = Default::default();
        Ok(Self { searcher, index, doc_freqs, conversation_scores, conversations, uses_vectors })
    }

    /// Reads and adds the documents that are not here yet, each as a window of one turn.
    pub fn add(&mut self, keys: &[Key]) -> Result<()> {
        let mut keys: Vec<_> =
            keys.iter().copied().filter(|&key| self.index.slot(key).is_none()).collect();
        keys.sort_unstable();
        keys.dedup();
        self.searcher.source.documents(&keys, &mut |document| {
            self.conversations.insert(document.key, document.conversation.into());
            self.index.insert(Document { conversation: &document.key.to_string(), ..document });
        })?;
        if self.uses_vectors {
            for (&key, stored) in keys.iter().zip(self.searcher.source.vectors(&keys)?) {
                let recent = self.searcher.recent.iter().find(|(other, _)| *other == key);
                let recent = recent.filter(|_| stored.is_empty());
                self.index.set_vectors(key, recent.map_or(&stored, |(_, vectors)| vectors));
            }
        }
        self.update_corpus_stats();
        Ok(())
    }

    /// Returns the top matches' terms that may be rare, and whose document frequency is not known
    /// yet.
    pub fn expansion_terms(&self, seeds: &[Slot]) -> Vec<String> {
        let sources =
            seeds.iter().take(FEEDBACK_HITS).map(|&slot| &self.index.details[slot as usize]);
        let ids: HashSet<_> = sources.flat_map(|details| details.terms.iter().copied()).collect();
        let doc_freq = |id| self.index.keywords.postings(id).len();
        let mut terms: Vec<_> = (self.index.keywords.all())
            .filter(|&(term, id)| {
                ids.contains(&id)
                    && doc_freq(id) <= MAX_DOC_FREQ
                    && !self.doc_freqs.contains_key(term)
            })
            .map(|(term, id)| (doc_freq(id) == 1, term))
            .collect();
        // The list may be truncated, so terms that occur in several documents here go first.
        terms.sort_unstable();
        terms.into_iter().map(|(_, term)| term.into()).collect()
    }

    /// Adds the turns around the seeds and expansion hits, and merges them into windows.
    pub fn add_neighbours(
        &mut self,
        seeds: &[Slot],
        expansion_hits: &[Key],
        stand_alone: bool,
    ) -> Result<()> {
        let far = if stand_alone { 0 } else { SEEDS_WITH_NEIGHBOURS };
        let seeds = seeds.iter().enumerate().map(|(place, &slot)| {
            (self.index.details[slot as usize].key, if place < far { LOOK_BACK } else { RADIUS })
        });
        let mut wanted = BTreeMap::<&str, BTreeMap<Key, usize>>::new();
        for (key, radius) in expansion_hits.iter().map(|&key| (key, 2)).chain(seeds) {
            if let Some(conversation) = self.conversations.get(&key) {
                wanted.entry(conversation).or_default().insert(key, radius);
            }
        }
        let mut windows = Vec::new();
        for (conversation, around) in wanted {
            let around = Vec::from_iter(around);
            let read = self.searcher.source.windows(conversation, &around)?;
            windows.extend(merge_overlapping(around.iter().zip(&read).filter_map(
                |(&(key, radius), turns)| {
                    let at = turns.binary_search(&key).ok()?;
                    Some(
                        &turns[at.saturating_sub(radius)
                            ..turns.len().min(at + radius.min(MAX_TURNS_AFTER) + 1)],
                    )
                },
            )));
        }
        self.add(&windows.concat())?;
        for (number, window) in windows.iter().enumerate() {
            let id = self.index.conversations.id(&format!("window {number}"));
            window.iter().for_each(|&key| self.index.move_to_conversation(key, id));
        }
        self.update_corpus_stats();
        Ok(())
    }

    fn update_corpus_stats(&mut self) {
        let (index, digests) = (&mut self.index, &self.searcher.space.digests);
        // The source may be ahead of the statistics. The ranker divides by these counts, so a role
        // that occurs here must not have 0.
        index.by_role = self.searcher.stats.by_role;
        for entry in &index.entries {
            let role = &mut index.by_role[entry.role()];
            role.messages = role.messages.max(1);
        }
        let Some(corpus) = &mut index.corpus else { return };
        let known = self
            .doc_freqs
            .iter()
            .filter_map(|(term, &doc_freq)| Some((index.keywords.find(term)?, doc_freq)));
        corpus.doc_freqs = known.collect();
        corpus.conversations = vec![0.0; index.conversations.id_count()];
        let mut scores = HashMap::default();
        for (entry, details) in index.entries.iter().zip(&index.details) {
            let name = &self.conversations[&details.key];
            let score = || self.conversation_scores.get(&digests.conversation(name)).copied();
            corpus.conversations[entry.conversation as usize] =
                scores.entry(name).or_insert_with(score).unwrap_or(0.0);
        }
    }
}

fn sample(searcher: &ClusterSearcher<'_>, embedded: usize) -> Result<Sample> {
    let (keys, roles): (Vec<Key>, Vec<bool>) = searcher.stats.sample.iter().copied().unzip();
    let stored = searcher.source.vectors(&keys)?;
    let mut drawn: Vec<_> = stored.iter().zip(roles).filter(|(it, _)| !it.is_empty()).collect();
    // If the sample has all the stored vectors, adding the recent ones makes it exact.
    if drawn.len() + searcher.recent.len() >= embedded {
        let mut replies = HashSet::default();
        let keys: Vec<_> = searcher.recent.iter().map(|&(key, _)| key).collect();
        searcher
            .source
            .documents(&keys, &mut |it| replies.extend(it.from_assistant.then_some(it.key)))?;
        drawn.extend(searcher.recent.iter().map(|(key, vectors)| (vectors, replies.contains(key))));
    }
    let weight = embedded.max(1) as f64 / drawn.len().max(1) as f64;
    let mut sample = Sample { weight, ..Sample::default() };
    for (slot, (vectors, from_assistant)) in (0..).zip(drawn) {
        sample.vectors.set(slot, vectors);
        sample.from_assistant.push(from_assistant);
    }
    Ok(sample)
}

/// Merges the overlapping windows of one conversation.
fn merge_overlapping<'a>(windows: impl Iterator<Item = &'a [Key]>) -> Vec<Vec<Key>> {
    let mut windows: Vec<_> = windows.collect();
    windows.sort_unstable();
    let mut merged: Vec<Vec<Key>> = Vec::new();
    for window in windows {
        match merged.last_mut().filter(|last| window.first() <= last.last()) {
            Some(last) => {
                let known = window.partition_point(|key| Some(key) <= last.last());
                last.extend(&window[known..]);
            }
            None => merged.push(window.into()),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_merged_only_where_they_share_a_turn() {
        let windows: [&[Key]; 4] = [&[4, 5, 6], &[1, 2, 3, 4], &[2, 3], &[8, 9]];
        assert_eq!(merge_overlapping(windows.into_iter()), [vec![1, 2, 3, 4, 5, 6], vec![8, 9]]);
    }
}
