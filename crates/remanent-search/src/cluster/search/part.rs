//! The few documents that one search reads, as an index that the ranker can work on.
//!
//! Its conversations are stretches of consecutive turns, so that a gap makes no false neighbours.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::ClusterSearcher;
use crate::index::{Sample, Slot, Whole};
use crate::rank::leads::{MAX_USES, SOURCES};
use crate::rank::neighbours::{LOOK_BACK, REACH};
use crate::rank::scan::SEEDS_WITH_NEIGHBOURS;
use crate::{Document, Index, Key, Query, Result};

/// The most turns that are read after a match. The neighbours of the very best are candidates too,
/// and need neighbours of their own.
const FAR_REACH: usize = REACH + 2;

pub(super) struct Part<'a> {
    searcher: &'a ClusterSearcher<'a>,
    pub index: Index,
    /// How many documents of each voice use a term.
    pub counts: HashMap<String, [usize; 2]>,
    /// By digest.
    pub conversation_scores: HashMap<u64, f32>,
    /// The conversation that each document is really in.
    conversations: HashMap<Key, String>,
    uses_vectors: bool,
}

impl<'a> Part<'a> {
    pub fn new(searcher: &'a ClusterSearcher<'a>, query: &Query<'_>) -> Result<Self> {
        let (stats, uses_vectors) = (searcher.stats, query.wanted_vector().is_some());
        let stored = searcher.model.map_or(0, |model| stats.embedded(model));
        let embedded = stored + searcher.recent.len();
        let sample = if uses_vectors { sample(searcher, embedded)? } else { Sample::default() };
        let mut index = Index::default();
        (index.speakers, index.voices) = (stats.speakers(), stats.voices);
        index.whole =
            Some(Box::new(Whole { mix: stats.mix, embedded, sample, ..Whole::default() }));
        let (counts, conversation_scores, conversations) = Default::default();
        Ok(Self { searcher, index, counts, conversation_scores, conversations, uses_vectors })
    }

    /// Reads those that it lacks, each as a stretch of its own.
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
        self.tell_of_whole();
        Ok(())
    }

    /// The terms of the best matches that may be rare, and have not been counted.
    pub fn lead_terms(&self, seeds: &[Slot]) -> Vec<String> {
        let sources = seeds.iter().take(SOURCES).map(|&slot| &self.index.details[slot as usize]);
        let ids: HashSet<_> = sources.flat_map(|details| details.terms.iter().copied()).collect();
        let uses = |id| self.index.keywords.postings(id).len();
        let mut terms: Vec<_> = (self.index.keywords.all())
            .filter(|&(term, id)| {
                ids.contains(&id) && uses(id) <= MAX_USES && !self.counts.contains_key(term)
            })
            .map(|(term, id)| (uses(id) == 1, term))
            .collect();
        // If they are too many to count, those that are known to lead somewhere go first.
        terms.sort_unstable();
        terms.into_iter().map(|(_, term)| term.into()).collect()
    }

    /// Reads the turns around the best matches and the leads, and joins them into stretches.
    pub fn add_neighbours(
        &mut self,
        seeds: &[Slot],
        leads: &[Key],
        stand_alone: bool,
    ) -> Result<()> {
        let far = if stand_alone { 0 } else { SEEDS_WITH_NEIGHBOURS };
        let seeds = seeds.iter().enumerate().map(|(place, &slot)| {
            (self.index.details[slot as usize].key, if place < far { LOOK_BACK } else { REACH })
        });
        let mut wanted = BTreeMap::<&str, BTreeMap<Key, usize>>::new();
        for (key, reach) in leads.iter().map(|&key| (key, 2)).chain(seeds) {
            if let Some(conversation) = self.conversations.get(&key) {
                wanted.entry(conversation).or_default().insert(key, reach);
            }
        }
        let mut windows = Vec::new();
        for (conversation, around) in wanted {
            let around = Vec::from_iter(around);
            let read = self.searcher.source.windows(conversation, &around)?;
            windows.extend(joined(around.iter().zip(&read).filter_map(
                |(&(key, reach), turns)| {
                    let at = turns.binary_search(&key).ok()?;
                    Some(
                        &turns[at.saturating_sub(reach)
                            ..turns.len().min(at + reach.min(FAR_REACH) + 1)],
                    )
                },
            )));
        }
        self.add(&windows.concat())?;
        for (number, window) in windows.iter().enumerate() {
            let id = self.index.conversations.id(&format!("stretch {number}"));
            window.iter().for_each(|&key| self.index.regroup(key, id));
        }
        self.tell_of_whole();
        Ok(())
    }

    fn tell_of_whole(&mut self) {
        let (index, digests) = (&mut self.index, &self.searcher.space.digests);
        // The source may be ahead of the outline, and the ranker divides by these.
        index.voices = self.searcher.stats.voices;
        for entry in &index.entries {
            let voice = &mut index.voices[entry.voice()];
            voice.messages = voice.messages.max(1);
        }
        let Some(whole) = &mut index.whole else { return };
        let known =
            self.counts.iter().filter_map(|(term, &uses)| Some((index.keywords.find(term)?, uses)));
        whole.uses = known.collect();
        whole.conversations = vec![0.0; index.conversations.id_count()];
        let mut scores = HashMap::default();
        for (entry, details) in index.entries.iter().zip(&index.details) {
            let name = &self.conversations[&details.key];
            let score = || self.conversation_scores.get(&digests.conversation(name)).copied();
            whole.conversations[entry.conversation as usize] =
                scores.entry(name).or_insert_with(score).unwrap_or(0.0);
        }
    }
}

fn sample(searcher: &ClusterSearcher<'_>, embedded: usize) -> Result<Sample> {
    let (keys, voices): (Vec<Key>, Vec<bool>) = searcher.stats.sample.iter().copied().unzip();
    let stored = searcher.source.vectors(&keys)?;
    let mut drawn: Vec<_> = stored.iter().zip(voices).filter(|(it, _)| !it.is_empty()).collect();
    // Where the sample is everything that is stored, the recent ones make it the whole.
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

/// Joins those of one conversation's stretches that overlap.
fn joined<'a>(windows: impl Iterator<Item = &'a [Key]>) -> Vec<Vec<Key>> {
    let mut windows: Vec<_> = windows.collect();
    windows.sort_unstable();
    let mut joined: Vec<Vec<Key>> = Vec::new();
    for window in windows {
        match joined.last_mut().filter(|last| window.first() <= last.last()) {
            Some(last) => {
                let known = window.partition_point(|key| Some(key) <= last.last());
                last.extend(&window[known..]);
            }
            None => joined.push(window.into()),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_are_joined_only_where_they_share_a_turn() {
        let windows: [&[Key]; 4] = [&[4, 5, 6], &[1, 2, 3, 4], &[2, 3], &[8, 9]];
        assert_eq!(joined(windows.into_iter()), [vec![1, 2, 3, 4, 5, 6], vec![8, 9]]);
    }
}
