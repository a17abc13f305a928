//! The entry point: extracts statements from conversations, and compares facts.

use std::ops::Range;

use remanent_models::{AdaptedEncoder, Adapter};

use crate::english::{self, Scan};
use crate::language::Language;
use crate::voice::{self, Play};
use crate::{Labels, ParsedFact, Reading, Relation, Turn, chinese, european, relate};

/// One of the trained networks. `training/train` writes their adapters.
#[derive(Clone, Copy)]
pub enum Network {
    /// Finds facts in messages, and labels them.
    Reader,
    /// Says whether a later fact repeats or changes an earlier one.
    PairClassifier,
}

impl Network {
    /// Its weights.
    pub fn adapter(self) -> &'static Adapter {
        static READER: Adapter = Adapter {
            file: include_bytes!("../weights/reader.safetensors"),
            heads: &["spans", "labels"],
        };
        static PAIRS: Adapter =
            Adapter { file: include_bytes!("../weights/pairs.safetensors"), heads: &["relation"] };
        match self {
            Self::Reader => &READER,
            Self::PairClassifier => &PAIRS,
        }
    }
}

/// Loads each network when it is first needed.
pub trait Networks: Sync {
    /// `None` if it cannot be had at present.
    fn get(&self, network: Network) -> Option<&AdaptedEncoder>;
}

/// Extracts and compares facts.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    networks: Option<&'a dyn Networks>,
}

/// A turn, after those before it in its conversation.
type Place<'a> = &'a [Turn<'a>];

impl<'a> Reader<'a> {
    /// A reader that uses the networks when they can be had.
    pub fn new(networks: &'a dyn Networks) -> Self {
        Self { networks: Some(networks) }
    }

    /// A reader that does only what rules are certain of.
    pub fn without_model() -> Self {
        Self { networks: None }
    }

    fn network(&self, network: Network) -> Option<&'a AdaptedEncoder> {
        self.networks?.get(network)
    }

    /// Reads each new turn of these conversations, in order.
    pub fn read(&self, conversations: &[Vec<Turn<'_>>]) -> Vec<Reading> {
        let places: Vec<Place> = (conversations.iter())
            .flat_map(|turns| (1..=turns.len()).map(|length| &turns[..length]))
            .collect();
        let mut scans = vec![None; places.len()];
        let may_open = |turn: &Turn| turn.speaker.is_some() && voice::may_open_play(turn.text);
        self.scan(&places, &mut scans, false, |_, turn| turn.is_new || may_open(turn));
        // An earlier turn matters only if it starts a role-play, or may end one.
        let playing = in_play(&places, &scans);
        self.scan(&places, &mut scans, true, |at, _| playing[at]);
        let playing = in_play(&places, &scans);
        // What is said just after one must not be read in its light.
        let follows_play =
            |at: usize| !playing[at] && (1..places[at].len().min(3)).any(|back| playing[at - back]);
        let alone: Vec<_> = places.iter().map(|place| &place[place.len() - 1..]).collect();
        self.scan(&alone, &mut scans, false, |at, turn| turn.is_new && follows_play(at));

        let new = places.iter().zip(scans).zip(&playing).filter(|((it, _), _)| last(it).is_new);
        let mut readings: Vec<Reading> = Vec::new();
        let mut candidates = Vec::new();
        for ((place, scan), &is_playing) in new {
            let turn = last(place);
            let is_partial = scan.is_none() && Language::of(turn.text) == Language::English;
            let mut not_own = voice::not_own(turn.text, scan.is_none());
            not_own.extend(is_playing.then_some(0..turn.text.len()));
            let is_own = |span: &Range<usize>| !not_own.iter().any(|other| overlap(other, span));
            let mut statements = by_rules(turn, scan.is_some());
            statements.retain(|statement| is_own(&statement.span));
            if let Some(Scan { found, not_own: heard, .. }) = scan {
                let own = found.into_iter().filter(|found| is_own(&found.statement.span));
                candidates.extend(own.map(|found| (readings.len(), found)));
                not_own.extend(heard);
            }
            readings.push(Reading { statements, not_own, is_partial });
        }

        let texts: Vec<_> = candidates.iter().map(|(_, found)| &*found.statement.text).collect();
        for (labels, (number, found)) in self.label(&texts).into_iter().zip(candidates) {
            let (kept, span) = (&mut readings[number].statements, &found.statement.span);
            if !kept.iter().any(|it| overlap(&it.span, span)) {
                kept.extend(labels.and_then(|labels| found.confirmed(labels)));
            }
        }
        for reading in &mut readings {
            reading.statements.sort_by_key(|statement| statement.span.start);
        }
        readings
    }

    /// Runs the trained reader on the English turns that are `wanted`.
    fn scan(
        &self,
        places: &[Place],
        scans: &mut [Option<Scan>],
        in_full: bool,
        wanted: impl Fn(usize, &Turn) -> bool,
    ) {
        let is_due = |&at: &usize| {
            let turn = last(places[at]);
            wanted(at, turn) && Language::of(turn.text) == Language::English
        };
        let due: Vec<_> = (0..places.len()).filter(is_due).collect();
        let network = due.first().and_then(|_| self.network(Network::Reader));
        let places: Vec<_> = due.iter().map(|&at| places[at]).collect();
        let made = network.and_then(|network| english::scan(network, &places, in_full).ok());
        due.into_iter().zip(made.unwrap_or_default()).for_each(|(at, scan)| scans[at] = Some(scan));
    }

    /// Labels each fact that is in English, if the trained reader can be had.
    pub fn label(&self, texts: &[&str]) -> Vec<Option<Labels>> {
        let english: Vec<_> = texts.iter().copied().filter(|it| english::can_label(it)).collect();
        let network = english.first().and_then(|_| self.network(Network::Reader));
        let made = network.and_then(|network| english::label(network, &english).ok());
        let mut made = made.into_iter().flatten();
        texts.iter().map(|text| english::can_label(text).then(|| made.next()).flatten()).collect()
    }

    /// The relation of the later fact to the earlier, for pairs that all have one fact in common.
    /// The facts must be about the same person.
    pub fn relate(&self, pairs: &[(&ParsedFact, &ParsedFact)]) -> Vec<Relation> {
        relate::relate(pairs, || self.network(Network::PairClassifier))
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn last<'a>(place: Place<'a>) -> &'a Turn<'a> {
    &place[place.len() - 1]
}

/// Whether each turn is said in a role that its speaker took up earlier.
fn in_play(places: &[Place], scans: &[Option<Scan>]) -> Vec<bool> {
    let (mut play, mut playing) = (Play::default(), Vec::new());
    for (place, scan) in places.iter().zip(scans) {
        if place.len() == 1 {
            play = Play::default();
        }
        playing.push(play.step(last(place), scan.as_ref().map(|scan| scan.cue)));
    }
    playing
}

/// The statements that the grammars find. English is theirs only if it was not scanned.
fn by_rules(turn: &Turn, is_scanned: bool) -> Vec<crate::Statement> {
    match Language::of(turn.text) {
        Language::Chinese => chinese::statements(turn.text, turn.speaker.unwrap_or_default()),
        Language::English if !is_scanned => english::statements(turn.text),
        Language::English => Vec::new(),
        Language::Other => european::statements(turn.text),
    }
}
