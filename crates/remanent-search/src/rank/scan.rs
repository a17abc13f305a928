//! The pass over every message, which picks the few that are worth a closer look.

use foldhash::{HashMap, HashSet};
use remanent_text::QueryCues;

use super::leads;
use super::meaning::MeaningScores;
use super::words::WordScores;
use crate::index::{Slot, SpeakerId};
use crate::{Days, Index, Query};

const MIN_SEEDS: usize = 64;
/// How many more seeds there are than hits wanted, since the rough score is rough.
const SPARE_SEEDS: usize = 24;
/// How many of the best matches bring their neighbours along.
const SEEDS_WITH_NEIGHBOURS: usize = 20;
const LEADS: usize = 8;

/// What a query makes of every message.
pub(super) struct Scan<'a> {
    pub index: &'a Index,
    pub query: &'a Query<'a>,
    pub cues: QueryCues<'a>,
    pub speakers: Vec<SpeakerId>,
    pub words: WordScores,
    pub meaning: Option<MeaningScores<'a>>,
    pub leads: HashMap<Slot, f32>,
    /// The best matches, their neighbours and their leads, as far as the filter admits them.
    pub candidates: Vec<Slot>,
}

impl<'a> Scan<'a> {
    pub fn new(index: &'a Index, query: &'a Query<'a>) -> Self {
        let cues = QueryCues::of(query.text);
        let named = index.speakers.named_in(query.text);
        let mut words = WordScores::new(index, &named.without_names, cues.question);
        if words.terms.is_empty() && !named.speakers.is_empty() {
            // The name is all there is to go on.
            words = WordScores::new(index, query.text, cues.question);
        }
        let meaning =
            query.vector.as_ref().and_then(|vector| MeaningScores::new(index, vector, &words));
        let (leads, candidates) = Default::default();
        let mut scan = Self {
            index,
            query,
            cues,
            speakers: named.speakers,
            words,
            meaning,
            leads,
            candidates,
        };
        scan.choose_candidates();
        scan
    }

    /// 0 without vectors.
    pub fn meaning(&self, slot: Slot) -> f32 {
        self.meaning.as_ref().map_or(0.0, |meaning| meaning.scores[slot as usize])
    }

    /// 1 when the query names only this message's speaker; a half when it names them first of several.
    pub fn speaker_match(&self, slot: Slot) -> f32 {
        match self.speakers[..] {
            [first, ref others @ ..] if first == self.index.entries[slot as usize].speaker => {
                if others.is_empty() {
                    1.0
                } else {
                    0.5
                }
            }
            _ => 0.0,
        }
    }

    /// 1 when it was said in a period that the query names. It fades slowly afterwards, since
    /// people tell of things once they have happened, and quickly before.
    pub fn said_in_period(&self, slot: Slot) -> f32 {
        let day = self.index.entries[slot as usize].day;
        let distance = |period: &Days| {
            ((day - period.end()) as f32 / 7.0).max((period.start() - day) as f32 / 2.0)
        };
        let nearest = self.query.periods.iter().map(distance).fold(f32::INFINITY, f32::min);
        if nearest < 5.0 { (-nearest.max(0.0)).exp() } else { 0.0 }
    }

    /// How well a date that the message mentions fits a period that the query names, from 0 to 1.
    pub fn tells_of_period(&self, slot: Slot) -> f32 {
        if self.query.periods.is_empty() || !self.index.entries[slot as usize].has_dates {
            return 0.0;
        }
        let mut best = 0.0_f32;
        for (mentioned, period) in self.index.details[slot as usize]
            .dates
            .iter()
            .flat_map(|mentioned| self.query.periods.iter().map(move |period| (mentioned, period)))
        {
            let overlap =
                mentioned.end().min(period.end()) - mentioned.start().max(period.start()) + 1;
            // "Last week" all but settles a day; "last year" hardly does.
            let vagueness = (mentioned.end() - mentioned.start() + 1).max(1);
            best = best.max(if overlap > 0 {
                ((overlap + 7) as f32 / vagueness as f32).min(1.0)
            } else {
                0.0
            });
        }
        best
    }

    fn choose_candidates(&mut self) {
        let index = self.index;
        let excluded: HashSet<Slot> =
            self.query.filter.excluded.iter().filter_map(|&key| index.slot(key)).collect();
        let admits = |slot: Slot| {
            let (filter, details) = (&self.query.filter, &index.details[slot as usize]);
            filter.keys.as_ref().is_none_or(|keys| keys.contains(&details.key))
                && filter
                    .labels
                    .iter()
                    .all(|group| group.iter().any(|label| details.labels.contains(label)))
                && !excluded.contains(&slot)
        };
        let wanted = MIN_SEEDS.max(self.query.limit.saturating_add(SPARE_SEEDS));
        let (mut seeds, mut cut_off) = (Vec::new(), f32::NEG_INFINITY);
        for (slot, _) in (0..).zip(&index.entries).filter(|(_, entry)| entry.live) {
            if let Some(score) =
                self.rough_score(slot).filter(|&score| score >= cut_off && admits(slot))
            {
                seeds.push((score, slot));
                if seeds.len() / 2 >= wanted {
                    cut_off = keep_best(index, &mut seeds, wanted);
                }
            }
        }
        keep_best(index, &mut seeds, wanted);

        let leads = leads::follow(index, &self.words, &seeds);
        let mut others: Vec<_> = leads.iter().map(|(&slot, &score)| (score, slot)).collect();
        keep_best(index, &mut others, LEADS);
        let mut candidates: Vec<Slot> = others.iter().map(|&(_, slot)| slot).collect();
        for &(_, slot) in seeds.iter().take(SEEDS_WITH_NEIGHBOURS) {
            let (entry, key) = (&index.entries[slot as usize], index.details[slot as usize].key);
            let (before, after) = index.conversations.around(entry.conversation, key, 3);
            candidates.extend(before.take(2).chain(after));
        }
        candidates.retain(|&slot| admits(slot));
        candidates.extend(seeds.iter().map(|&(_, slot)| slot));
        candidates.sort_unstable();
        candidates.dedup();
        (self.leads, self.candidates) = (leads, candidates);
    }

    /// A cheap forecast of the ranker's score, or `None` when nothing ties the message to the query.
    /// Its weights are not fitted, so that the fitted ones can be judged on unseen users.
    fn rough_score(&self, slot: Slot) -> Option<f32> {
        let entry = &self.index.entries[slot as usize];
        let words = self.words.scores[slot as usize];
        let period = if self.query.periods.is_empty() {
            0.0
        } else {
            self.said_in_period(slot).max(self.tells_of_period(slot))
        };
        if self.meaning.is_none() && words == 0.0 && period < 0.5 {
            return None;
        }
        let conversation = self.words.conversations[entry.conversation as usize];
        let unwanted = entry.from_assistant && !self.cues.asks_about_replies;
        let preference =
            self.cues.asks_advice && self.index.details[slot as usize].cues.states_preference;
        Some(
            4.0 * words
                + self.meaning(slot)
                + conversation
                + 3.0 * period
                + self.speaker_match(slot)
                + 2.0 * (f32::from(preference) - f32::from(unwanted)),
        )
    }
}

/// Sorts `scored`, best and then latest first, and keeps `count`. Returns the lowest score kept.
fn keep_best(index: &Index, scored: &mut Vec<(f32, Slot)>, count: usize) -> f32 {
    let key = |slot: Slot| index.details[slot as usize].key;
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| key(b.1).cmp(&key(a.1))));
    scored.truncate(count);
    scored.last().map_or(f32::NEG_INFINITY, |&(score, _)| score)
}
