//! Decodes the head that reads a message: where its facts are, and whose words they are.

use std::ops::Range;

use remanent_models::{AdaptedEncoder, Outputs, Result};

use super::fragments::{is_bare, is_fragment};
use super::input::{Input, Placed};
use super::{mean, prefilter, softmax};
use crate::english::words::{closed, finished, plain, words};
use crate::english::{numbered_subject, parse, statements};
use crate::labels::Flag;
use crate::voice::Cue;
use crate::{Labels, Statement, Turn};

const HEAD: usize = 0;
const TAG: usize = 0;
const VOICE: usize = 4;
const PLAY: usize = 7;
const LINK: Range<usize> = 10..13;
const QUERY: Range<usize> = 13..45;
const KEY: usize = 45;
const POINTER: usize = 16;

/// Added to the log-probability of being inside a fact. The second reading rejects what is wrong.
const INSIDE_BONUS: f32 = 1.8;
/// The least product of a span's probability and its clarity.
const MIN_CONFIDENCE: f32 = 0.25;
const MIN_CLARITY: f32 = 0.65;
const MIN_BARE_CLARITY: f32 = 0.95;
/// The least probability of a bare instruction, such as "metric" in a list, however unclear it is.
const MIN_ITEM: f32 = 0.65;
/// The least probability that words are the speaker's, and the same after a blank line, where
/// people paste.
const MIN_OWN: [f32; 2] = [0.5, 0.85];
/// The probability of a clause that only a pattern has found.
const BY_PATTERN: f32 = 0.5;
const MIN_NOT_OWN: f32 = 0.75;
/// A role-play hides every later fact, so it must be nearly certain.
const MIN_OPENING: f32 = 0.8;
const MIN_ENDING: f32 = 0.4;
const MIN_LINK: f32 = 0.45;
const LONGEST_LINK: usize = 6;
const LONGEST_LINK_BYTES: usize = 80;
const LONGEST_FACT: usize = 400;

/// What the reader makes of one message.
#[derive(Clone, Default)]
pub(crate) struct Scan {
    /// They may overlap. Of those that are confirmed, the earlier in this list is better.
    pub found: Vec<Found>,
    pub not_own: Vec<Range<usize>>,
    pub cue: Cue,
}

/// A statement that is still to be read alone.
#[derive(Clone)]
pub(crate) struct Found {
    pub statement: Statement,
    probability: f32,
}

impl Scan {
    /// Adds a statement, given the probabilities that its words are the speaker's and are a fact.
    fn add(&mut self, message: &str, statement: Statement, own: f32, fact: f32) {
        let new = &statement.span;
        if own > MIN_OWN[usize::from(message[..new.start].contains("\n\n"))]
            && own * fact >= MIN_CONFIDENCE
            && !self
                .found
                .iter()
                .any(|it| it.statement.span == *new && it.statement.text == statement.text)
        {
            self.found.push(Found { statement, probability: own * fact });
        }
    }
}

impl Found {
    /// The statement, if it is also a clear fact when it is read alone.
    pub fn confirmed(self, labels: Labels) -> Option<Statement> {
        let (text, clarity) = (&self.statement.text, f32::from(labels.clarity) / 100.0);
        let is_item = labels.has(Flag::Instruction) && self.probability >= MIN_ITEM;
        let is_flagged = labels.has(Flag::Change) || labels.has(Flag::Safety) || text.contains(':');
        let is_clear = clarity >= MIN_CLARITY && self.probability * clarity >= MIN_CONFIDENCE;
        let is_certain = || {
            numbered_subject(text).is_some()
                || self.probability >= BY_PATTERN && !parse(text, "").values.is_empty()
        };
        let is_fact = match is_bare(text) {
            true => is_item || is_clear && (is_flagged || clarity >= MIN_BARE_CLARITY),
            false => is_clear || is_certain(),
        };
        is_fact.then_some(Statement { labels: Some(labels), ..self.statement })
    }
}

/// Reads the last turn of each of these conversations: in full, or what the prefilter passes.
pub(crate) fn scan(
    network: &AdaptedEncoder,
    places: &[&[Turn]],
    in_full: bool,
) -> Result<Vec<Scan>> {
    let input = |turns: &&[Turn]| {
        let whole = turns.last().map(|turn| 0..turn.text.len());
        let parts = if in_full { Vec::from_iter(whole) } else { prefilter::needed(turns) };
        Input::of_message(network, turns, parts)
    };
    let inputs: Vec<_> = places.iter().map(input).collect();
    let sequences: Vec<_> = inputs.iter().flatten().map(|input| &input.tokens).collect();
    let mut outputs = network.run(HEAD, &sequences)?.into_iter();
    let decode = |(&turns, inputs): (&&[Turn], &Vec<Input>)| {
        let mut scan = Scan::default();
        let plain = inputs.first().and(turns.last()).map_or(Vec::new(), |it| statements(it.text));
        for (input, outputs) in inputs.iter().zip(&mut outputs) {
            Window { turns, input, outputs }.add_to(&mut scan, &plain);
        }
        scan
    };
    Ok(places.iter().zip(&inputs).map(decode).collect())
}

struct Window<'a> {
    turns: &'a [Turn<'a>],
    input: &'a Input,
    outputs: Outputs,
}

impl Window<'_> {
    fn row(&self, word: &Placed) -> &[f32] {
        self.outputs.row(word.token)
    }

    fn turn(&self, turns_back: usize) -> &Turn<'_> {
        &self.turns[self.turns.len() - 1 - turns_back]
    }

    fn add_to(&self, scan: &mut Scan, plain: &[Statement]) {
        let (first, words) = (self.input.first, &self.input.words[self.input.first..]);
        match softmax(&self.outputs.row(0)[PLAY..]) {
            [_, opens, _] if opens >= MIN_OPENING => scan.cue = Cue::Opens,
            [_, _, ends] if ends >= MIN_ENDING => scan.cue = Cue::Ends,
            _ => {}
        }
        let own = |word: &Placed| softmax::<3>(&self.row(word)[VOICE..])[0];
        let runs = words.split(|word| own(word) > 0.6).filter(|run| run.len() > 2);
        let is_sure = |run: &&[Placed]| 1.0 - average(run.iter().map(own)) >= MIN_NOT_OWN;
        scan.not_own.extend(runs.filter(is_sure).map(covered));

        let tags: Vec<[f32; 4]> =
            words.iter().map(|word| softmax(&self.row(word)[TAG..])).collect();
        for range in best_spans(&tags) {
            let inside = average(tags[range.clone()].iter().map(|tag| 1.0 - tag[0]));
            let own = average(words[range.clone()].iter().map(own));
            for (statement, link) in self.statements(first + range.start..first + range.end) {
                scan.add(self.turn(0).text, statement, own, inside * link);
            }
        }
        // Rules cannot tell whose words they find.
        for statement in plain {
            let said = words.iter().filter(|word| statement.span.contains(&word.span.start));
            if said.clone().next().is_some() {
                scan.add(self.turn(0).text, statement.clone(), average(said.map(own)), BY_PATTERN);
            }
        }
    }

    /// Words the fact at these words: with its subject or stem if it seems to need one, and without.
    /// Also gives the probability that each has the right words.
    fn statements(&self, range: Range<usize>) -> Vec<(Statement, f32)> {
        let (message, words) = (self.turn(0).text, &self.input.words[range.clone()]);
        let span = closed(message, covered(words));
        let said = message[span.clone()].trim_end_matches([',', ';', ':', ' ', '\n']);
        let span = span.start..span.start + said.len();
        if said.len() > LONGEST_FACT || !said.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let [none, stem, subject] = softmax(&mean(words.iter().map(|word| self.row(word)), LINK));
        let linked = self.linked(range).filter(|(_, chance)| chance * (1.0 - none) > MIN_LINK);
        // If it does need other words, it will be found unclear.
        let alone = (!is_fragment(message, &span))
            .then(|| (Statement::new(finished(said.into(), message), span.clone()), none.max(0.6)));
        let Some((linked, chance)) = linked else { return Vec::from_iter(alone) };
        let (turns_back, source) = (linked[0].turns_back, self.turn(linked[0].turns_back));
        let mut link = source.text[covered(linked)].to_owned();
        if source.speaker != self.turn(0).speaker {
            link = in_first_person(&link);
        }
        let joint = if turns_back > 0 || subject > stem { ": " } else { " " };
        let statement = Statement::new(finished(format!("{link}{joint}{said}"), message), span);
        let completed_from = Some(turns_back).filter(|&it| it > 0);
        [(Statement { completed_from, ..statement }, chance.sqrt())]
            .into_iter()
            .chain(alone)
            .collect()
    }

    /// The earlier words that a fact points to, and the probability of them or of a part.
    fn linked(&self, fact: Range<usize>) -> Option<(&[Placed], f32)> {
        let query = mean(self.input.words[fact.clone()].iter().map(|word| self.row(word)), QUERY);
        let before = &self.input.words[..fact.start];
        let score = |word: &Placed, end: usize| -> f32 {
            let key = &self.row(word)[KEY + end * POINTER..][..POINTER];
            key.iter().zip(&query[end * POINTER..]).map(|(a, b)| a * b).sum()
        };
        let is_word = |it: &Placed| {
            self.turn(it.turns_back).text[it.span.clone()].starts_with(char::is_alphanumeric)
        };
        let phrases = (1..=LONGEST_LINK).flat_map(|length| before.windows(length));
        let scored = phrases.filter_map(|phrase| {
            let (first, last) = (phrase.first()?, phrase.last()?);
            let is_whole = last.token - first.token < LONGEST_LINK * 3
                && first.turns_back == last.turns_back
                // A later window may repeat or skip words between its opening and its own.
                && phrase.windows(2).all(|it| it[0].span.end <= it[1].span.start)
                && last.span.end - first.span.start <= LONGEST_LINK_BYTES
                && is_word(first)
                && is_word(last)
                && !self.turn(first.turns_back).text[covered(phrase)]
                    .contains(['?', '!', ',', '\n']);
            is_whole.then(|| (score(first, 0) + score(last, 1), phrase))
        });
        let scored: Vec<_> = scored.collect();
        let &(most, best) = scored.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (mut agreeing, mut all) = (0.0, 0.0);
        for (score, phrase) in scored {
            let overlaps = phrase.iter().any(|word| best.iter().any(|it| it.token == word.token));
            agreeing += f32::from(overlaps) * (score - most).exp();
            all += (score - most).exp();
        }
        Some((best, agreeing / all))
    }
}

fn average(values: impl Iterator<Item = f32>) -> f32 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

fn covered(words: &[Placed]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// "your dentist" becomes "my dentist".
fn in_first_person(phrase: &str) -> String {
    match words(phrase).first().map(|first| (plain(&phrase[first.clone()]), first.end)) {
        Some((first, end)) if first == "your" || first == "ur" => format!("my{}", &phrase[end..]),
        Some((first, end)) if first == "my" => format!("their{}", &phrase[end..]),
        _ => phrase.into(),
    }
}

/// The most probable spans (Viterbi), given each word's probabilities of being outside a fact, or
/// its first, an inner or its last word.
fn best_spans(tags: &[[f32; 4]]) -> Vec<Range<usize>> {
    const OUTSIDE: usize = 0;
    const FIRST: usize = 1;
    const LAST: usize = 3;
    const CLOSED: &[usize] = &[OUTSIDE, FIRST, LAST];
    const BEFORE: [&[usize]; 4] = [CLOSED, CLOSED, &[FIRST, 2], &[FIRST, 2]];
    let best = |states: &[usize], scores: &[f32; 4]| {
        states.iter().copied().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(OUTSIDE)
    };
    let (mut scores, mut steps) = ([0.0, f32::MIN, f32::MIN, f32::MIN], Vec::new());
    for tag in tags {
        let step = BEFORE.map(|states| best(states, &scores));
        scores = std::array::from_fn(|state| {
            let bonus = if state == OUTSIDE { 0.0 } else { INSIDE_BONUS };
            scores[step[state]] + tag[state].max(1e-9).ln() + bonus
        });
        steps.push(step);
    }
    let (mut state, mut end, mut spans) = (best(CLOSED, &scores), None, Vec::new());
    for (at, step) in steps.iter().enumerate().rev() {
        match state {
            LAST => end = Some(at),
            FIRST => spans.push(at..end.take().unwrap_or(at) + 1),
            _ => {}
        }
        state = step[state];
    }
    spans.reverse();
    spans
}
