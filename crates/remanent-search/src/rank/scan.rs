//! First-stage retrieval: scores every message cheaply, and selects the candidates for the ranker.
//!
//! The best first-stage matches are the *seeds*. Their neighbours and expansion hits are candidates
//! too.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use remanent_text::QueryCues;

use super::bm25::Bm25Scores;
use super::branchless_vec::BranchlessVec;
use super::dense::DenseScores;
use super::expansion;
use super::fusion::{FusionWeights, RANK_WEIGHT, Ranks};
use super::neighbours::RADIUS;
use crate::index::{Slot, SpeakerId};
use crate::{Days, Index, Query, QueryVector, SearchMode};

const MIN_SEEDS: usize = 64;
/// Extra seeds beyond the hits wanted, since the first-stage score is approximate.
const SPARE_SEEDS: usize = 24;
/// When dense scores are estimates, this many messages per seed are scored again exactly.
const SHORTLISTED_PER_SEED: usize = 8;
/// How many of the top seeds have their neighbours added as candidates.
pub(crate) const SEEDS_WITH_NEIGHBOURS: usize = 20;
/// How many messages are scored between updates of the cut-off.
const BLOCK: usize = 256;
const EXPANSION_HITS: usize = 8;
const PERIOD_BOOST: f32 = 3.0;
const CUE_BOOST: f32 = 2.0;

impl Query<'_> {
    /// How many seeds to retrieve.
    pub(crate) fn seeds(&self) -> usize {
        match self.stand_alone {
            true => self.limit.saturating_add(SPARE_SEEDS / 3),
            false => MIN_SEEDS.max(self.limit.saturating_add(SPARE_SEEDS)),
        }
    }

    pub(crate) fn usable_vector(&self) -> Option<&QueryVector> {
        self.vector.as_ref().filter(|_| self.tuning.mode != SearchMode::Sparse)
    }
}

/// A query's first-stage scores for every message, and the candidates that they select.
pub(crate) struct Scan<'a> {
    pub index: &'a Index,
    pub query: &'a Query<'a>,
    pub cues: QueryCues<'a>,
    pub speakers: Vec<SpeakerId>,
    pub(super) bm25: Bm25Scores,
    pub(super) dense: Option<DenseScores<'a>>,
    pub(super) fusion: FusionWeights,
    pub(super) ranks: Option<Ranks>,
    /// The best matches, best first.
    pub seeds: Vec<Slot>,
    pub expansion_scores: HashMap<Slot, f32>,
    /// The seeds, their neighbours and the expansion hits that pass the filter.
    pub candidates: Vec<Slot>,
}

impl<'a> Scan<'a> {
    pub fn new(index: &'a Index, query: &'a Query<'a>) -> Self {
        let cues = QueryCues::of(query.text);
        let named = index.speakers.named_in(query.text);
        let mut bm25 = Bm25Scores::new(index, &named.without_names, cues.question);
        if bm25.terms.is_empty() && !named.speakers.is_empty() {
            // No other term matches, so search for the speaker's name too.
            bm25 = Bm25Scores::new(index, query.text, cues.question);
        }
        let fusion = FusionWeights::of(query.tuning);
        // Rank fusion cannot use estimates, since a rank depends on every other message's score.
        let dense = query.usable_vector().and_then(|vector| {
            DenseScores::new(index, vector, &bm25, query.tuning.distance, !fusion.by_rank)
        });
        let fusion = if dense.is_some() { fusion } else { FusionWeights::EVEN };
        let ranks = (dense.as_ref().filter(|_| fusion.by_rank))
            .map(|dense| Ranks::new(index, &bm25.scores, &dense.scores));
        let (seeds, expansion_scores, candidates) = Default::default();
        let mut scan = Self {
            index,
            query,
            cues,
            speakers: named.speakers,
            bm25,
            dense,
            fusion,
            ranks,
            seeds,
            expansion_scores,
            candidates,
        };
        scan.choose_candidates();
        scan.make_neighbours_exact();
        scan
    }

    /// The message's dense z-score, or 0 without vectors.
    pub fn dense(&self, slot: Slot) -> f32 {
        self.dense.as_ref().map_or(0.0, |dense| dense.scores[slot as usize])
    }

    /// 1 when the query names only this message's speaker; a half when it names them first of several.
    pub fn speaker_match(&self, slot: Slot) -> f32 {
        let is_first = self.speakers.first() == Some(&self.index.entries[slot as usize].speaker);
        f32::from(is_first) * if self.speakers.len() > 1 { 0.5 } else { 1.0 }
    }

    /// 1 if the message was said in a period that the query names. It decays quickly before the
    /// period and slowly after it, since people report events afterwards.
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
        let touches = |(first, last)| {
            self.query
                .periods
                .iter()
                .any(|period| first <= *period.end() && last >= *period.start())
        };
        if !self.index.entries[slot as usize].mentioned.is_some_and(touches) {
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
            // A short span such as "last week" is strong evidence for a day, and "last year" is
            // weak.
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
        let filter = &self.query.filter;
        let admits = |slot: Slot| {
            let details = &index.details[slot as usize];
            filter.keys.as_ref().is_none_or(|keys| keys.contains(&details.key))
                && filter
                    .labels
                    .iter()
                    .all(|group| group.iter().any(|label| details.labels.contains(label)))
                && !excluded.contains(&slot)
        };
        let wanted = self.query.seeds();
        let with_neighbours = if self.query.stand_alone { 0 } else { SEEDS_WITH_NEIGHBOURS };
        let seeds = self.choose_seeds(wanted, admits);

        let expansion_scores = expansion::scores(index, &self.bm25, &seeds);
        let mut others: Vec<_> =
            expansion_scores.iter().map(|(&slot, &score)| (score, slot)).collect();
        keep_best(index, &mut others, EXPANSION_HITS);
        let mut candidates: Vec<Slot> = others.iter().map(|&(_, slot)| slot).collect();
        for &(_, slot) in seeds.iter().take(with_neighbours) {
            let (entry, key) = (&index.entries[slot as usize], index.details[slot as usize].key);
            let (before, after) = index.conversations.around(entry.conversation, key, 3);
            candidates.extend(before.take(2).chain(after));
        }
        candidates.retain(|&slot| admits(slot));
        let seeds: Vec<Slot> = seeds.iter().map(|&(_, slot)| slot).collect();
        candidates.extend(&seeds);
        candidates.sort_unstable();
        candidates.dedup();
        (self.seeds, self.expansion_scores, self.candidates) =
            (seeds, expansion_scores, candidates);
    }

    fn choose_seeds(&mut self, wanted: usize, admits: impl Fn(Slot) -> bool) -> Vec<(f32, Slot)> {
        if !self.dense.as_ref().is_some_and(DenseScores::is_estimated) {
            return self.best_matches(wanted, admits);
        }
        let shortlist = self.best_matches(wanted.saturating_mul(SHORTLISTED_PER_SEED), admits);
        let shortlist: Vec<Slot> = shortlist.into_iter().map(|(_, slot)| slot).collect();
        self.dense.iter_mut().for_each(|dense| dense.make_exact(self.index, &shortlist));
        let score = |&slot: &Slot| Some((self.first_stage_score(slot)?, slot));
        let mut seeds = shortlist.iter().filter_map(score).collect();
        keep_best(self.index, &mut seeds, wanted);
        seeds
    }

    fn best_matches(&self, wanted: usize, admits: impl Fn(Slot) -> bool) -> Vec<(f32, Slot)> {
        let index = self.index;
        let (mut seeds, mut cut_off) = (Vec::new(), f32::NEG_INFINITY);
        let headroom = self.max_context_boost();
        let (mut promising, mut scored) = (BranchlessVec::default(), Vec::new());
        promising.reserve(BLOCK);
        for start in (0..index.entries.len()).step_by(BLOCK) {
            // Skip the messages that could not reach the cut-off even with every boost.
            let own = self.own_scores(start..index.entries.len().min(start + BLOCK));
            for (slot, own) in (start as Slot..).zip(own) {
                promising.push_if(own + headroom >= cut_off, slot);
            }
            // Scoring the whole block before filtering lets its cache misses overlap.
            let live = promising.take().iter().filter(|&&slot| index.entries[slot as usize].live);
            scored.extend(live.filter_map(|&slot| Some((self.first_stage_score(slot)?, slot))));
            seeds
                .extend(scored.drain(..).filter(|&(score, slot)| score >= cut_off && admits(slot)));
            if seeds.len() / 2 >= wanted {
                cut_off = seeds.select_nth_unstable_by(wanted - 1, best_first(index)).1.0;
                seeds.truncate(wanted);
            }
        }
        keep_best(index, &mut seeds, wanted);
        seeds
    }

    /// Signals must use exact scores, and they read the scores of the candidates' neighbours too.
    fn make_neighbours_exact(&mut self) {
        let Some(dense) = self.dense.as_mut().filter(|it| it.is_estimated()) else { return };
        let (index, mut slots) = (self.index, self.candidates.clone());
        for &slot in &self.candidates {
            let (entry, key) = (&index.entries[slot as usize], index.details[slot as usize].key);
            let (before, after) = index.conversations.around(entry.conversation, key, RADIUS);
            slots.extend(before.chain(after));
        }
        slots.sort_unstable();
        slots.dedup();
        dense.make_exact(index, &slots);
    }

    /// A cheap approximation of the ranker's score, or `None` if nothing matches the query. Its
    /// weights are not fitted, so that the fitted ones can be evaluated on held-out users.
    #[inline(always)]
    fn first_stage_score(&self, slot: Slot) -> Option<f32> {
        let entry = &self.index.entries[slot as usize];
        let bm25 = self.bm25.scores[slot as usize];
        let period = if self.query.periods.is_empty() {
            0.0
        } else {
            self.said_in_period(slot).max(self.tells_of_period(slot))
        };
        if self.dense.is_none() && bm25 == 0.0 && period < 0.5 {
            return None;
        }
        let conversation = self.bm25.conversations[entry.conversation as usize];
        let unwanted = entry.from_assistant & !self.cues.asks_about_replies;
        let preference = self.cues.asks_advice & entry.states_preference;
        Some(
            self.own_score(slot)
                + self.fusion.bm25 * conversation
                + PERIOD_BOOST * period
                + self.speaker_match(slot)
                + CUE_BOOST * (f32::from(preference) - f32::from(unwanted)),
        )
    }

    /// The part of the first-stage score that comes from the message's own BM25 and dense scores.
    #[inline(always)]
    fn own_score(&self, slot: Slot) -> f32 {
        self.own_scores(slot as usize..slot as usize + 1).sum()
    }

    #[inline(always)]
    fn own_scores(&self, slots: Range<usize>) -> impl Iterator<Item = f32> {
        let FusionWeights { bm25, dense, .. } = self.fusion;
        let parts = match (&self.ranks, &self.dense) {
            (Some(ranks), _) => [(RANK_WEIGHT, &ranks.bm25), (RANK_WEIGHT, &ranks.dense)],
            (None, Some(own)) => [(4.0 * bm25, &self.bm25.scores), (dense, &own.scores)],
            (None, None) => [(4.0 * bm25, &self.bm25.scores), (0.0, &self.bm25.scores)],
        };
        let [first, second] = parts
            .map(|(weight, scores)| scores[slots.clone()].iter().map(move |score| weight * score));
        first.zip(second).map(|(first, second)| first + second)
    }

    /// An upper bound on the first-stage score minus [`Self::own_score`].
    fn max_context_boost(&self) -> f32 {
        let speaker = f32::from(!self.speakers.is_empty());
        self.fusion.bm25
            + PERIOD_BOOST * f32::from(!self.query.periods.is_empty())
            + speaker
            + CUE_BOOST * f32::from(self.cues.asks_advice)
    }
}

fn keep_best(index: &Index, scored: &mut Vec<(f32, Slot)>, count: usize) {
    scored.sort_unstable_by(best_first(index));
    scored.truncate(count);
}

/// Orders by score, then newest first.
fn best_first(index: &Index) -> impl Fn(&(f32, Slot), &(f32, Slot)) -> Ordering {
    let key = |slot: Slot| index.details[slot as usize].key;
    move |a, b| b.0.total_cmp(&a.0).then_with(|| key(b.1).cmp(&key(a.1)))
}
