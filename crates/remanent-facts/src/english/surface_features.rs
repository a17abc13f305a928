//! The [`SurfaceFeatures`] of an English fact.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::lexicon::cues::{CUES, FIELDS};
use super::lexicon::*;
use super::phrases::term;
use super::tokens::{Token, any, starts_with, tokens};
use crate::claim::{Term, Terms};
use crate::surface_features::{Cue, Cues, SurfaceFeatures};

/// A longer fact says too many things for its surface to tell which has changed.
const LONGEST: usize = 180;
/// How many letters "resident" and "residence" must share.
const ROOT: usize = 5;

/// Each phrase, under its first word.
static PHRASES: LazyLock<HashMap<&str, Vec<(&str, Cue)>>> = LazyLock::new(|| {
    let mut phrases: HashMap<_, Vec<_>> = HashMap::new();
    for (cue, list) in CUES {
        for phrase in list.split(", ") {
            phrases
                .entry(phrase.split(' ').next().unwrap_or(phrase))
                .or_default()
                .push((phrase, cue));
        }
    }
    phrases
});

static FIELD_BITS: LazyLock<HashMap<Term, u64>> = LazyLock::new(|| {
    let mut bits = HashMap::new();
    for (field, words) in FIELDS.iter().enumerate() {
        words
            .split_whitespace()
            .for_each(|word| *bits.entry(term(word)).or_default() |= 1 << field);
    }
    bits
});

/// The cues of the phrases that `words` begins with.
fn cues_at(words: &[Token]) -> Cues {
    let mut cues = Cues::default();
    let phrases = PHRASES.get(&*words[0].word).into_iter().flatten();
    phrases.filter(|(phrase, _)| starts_with(words, phrase)).for_each(|&(_, cue)| cues.add(cue));
    if words[0].is_content() && matches!(words[0].form, Form::Past | Form::Participle) {
        cues.add(Cue::Done);
    }
    cues
}

fn root(word: &Token) -> Term {
    let is_long = word.word.len() >= ROOT && !word.has(NUMBER | DATE);
    word.word.get(..ROOT).filter(|_| is_long).map_or_else(|| word.term(), Term::new)
}

pub(crate) fn surface_features(text: &str) -> Option<SurfaceFeatures> {
    if text.len() > LONGEST {
        return None;
    }
    let tokens = tokens(text, 0);
    let mut surface = SurfaceFeatures::default();
    let (mut telling, mut ended) = (Vec::new(), Vec::new());
    // The telling words of this clause start at `clause`, and `reach` more are being ended.
    let (mut clause, mut reach) = (0, 0);
    for (at, word) in tokens.iter().enumerate() {
        // "actually" corrects only where it opens a fact.
        let cues =
            if at > 0 && word.is("actually") { Cues::default() } else { cues_at(&tokens[at..]) };
        surface.cues.extend(cues);
        if word.is_content() {
            surface.fields |= FIELD_BITS.get(&word.term()).unwrap_or(&0);
        }
        if word.has(PUNCTUATION | CONJUNCTION) {
            (clause, reach) = (telling.len(), 0);
        } else if [Cue::Stop, Cue::Swap, Cue::Negation].iter().any(|&cue| cues.has(cue)) {
            ended.extend_from_slice(&telling[clause..]);
            reach = 3;
        } else if word.is_content() && !word.has(EMPTY) && cues.changes() == 0 && !word.is("new") {
            telling.push(word);
            if reach > 0 {
                ended.push(word);
                reach -= 1;
            }
        }
    }
    let opener = tokens
        .iter()
        .take(4)
        .take_while(|word| !word.has(SPEAKER))
        .position(|word| word.has(PERSON | PET));
    if opener.is_some_and(|at| !any(&tokens[at..], SPEAKER | MINE)) {
        surface.cues.add(Cue::ThirdParty);
    }
    let halves =
        telling.iter().filter(|word| word.word.contains('-')).flat_map(|word| word.word.split('-'));
    let halves: Vec<Token> = halves.map(|half| Token::new(half, 0..0)).collect();
    let those = |fits: fn(&Token) -> bool| -> Terms {
        tokens.iter().filter(|word| word.is_content() && fits(word)).map(Token::term).collect()
    };
    let things: Vec<&Token> =
        telling.iter().copied().filter(|word| !word.has(FRAME | TIME | NUMBER | VAGUE)).collect();
    let both = |words: &[&Token]| words.iter().flat_map(|word| [root(word), word.term()]).collect();
    Some(SurfaceFeatures {
        words: things.iter().map(|word| word.term()).collect(),
        roots: both(&[telling.clone(), halves.iter().collect()].concat()),
        head: both(&things[..things.len().min(1)]),
        tail: both(&things[things.len().saturating_sub(1)..]),
        ended: both(&ended),
        object: object(&tokens).map(root).into_iter().collect(),
        theme: theme(&tokens).map(root).collect(),
        numbers: tokens
            .iter()
            .filter(|word| word.has(NUMBER) && !word.is("one"))
            .map(number)
            .collect(),
        dates: those(|word| {
            word.has(DATE) && !word.has(NUMBER)
                || word.is("morning mornings evening evenings night nights")
        }),
        names: those(|word| word.has(NAME) && !word.has(DATE)),
        people: tokens.iter().filter(|word| word.has(PERSON | PET)).map(person).collect(),
        contrasts: those(|word| {
            word.has(CONTRAST) && !word.is("new favourite favorite current")
                || word.is("work home personal weekend weekends weekdays summer winter left right")
        }),
        size: telling.len() as f32,
        ..surface
    })
}

/// "14th" is 14.
fn number(word: &Token) -> Term {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.word.strip_suffix(ending));
    digits.filter(|digits| digits.parse::<u32>().is_ok()).map_or_else(|| word.term(), Term::new)
}

fn person(word: &Token) -> Term {
    let kin = [
        "father dad",
        "mother mum mom",
        "grandmother grandma gran nan",
        "grandfather grandpa grandad",
        "teenager teen",
    ];
    kin.into_iter().find(|names| word.is(names)).map_or_else(|| word.term(), Term::new)
}

fn is_thing(word: &Token) -> bool {
    word.is_content() && !word.has(EMPTY | TIME | NUMBER | VAGUE | FRAME)
}

/// The last word of the first noun phrase after a word of ending or swapping.
fn object<'t>(words: &'t [Token<'t>]) -> Option<&'t Token<'t>> {
    let ends =
        |&at: &usize| [Cue::Stop, Cue::Swap].iter().any(|&cue| cues_at(&words[at..]).has(cue));
    let after = &words[(0..words.len()).find(ends)? + 1..];
    let clause = after.iter().take_while(|word| !word.has(PUNCTUATION) && !word.is("to for and"));
    let is_part = |word: &&Token| is_thing(word) && !word.is("longer rid") || word.is("'s");
    clause.skip_while(|word| !is_part(word)).take_while(is_part).last()
}

fn theme<'t>(words: &'t [Token<'t>]) -> impl Iterator<Item = &'t Token<'t>> {
    let is_verb = |word: &Token| {
        word.has(AUXILIARY | MODAL | SPEAKER | PUNCTUATION)
            || matches!(word.form, Form::Past | Form::Third)
    };
    words[..words.iter().position(is_verb).unwrap_or(0)].iter().filter(|word| is_thing(word))
}
