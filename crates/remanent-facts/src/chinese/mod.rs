//! The grammar of Chinese, and its [`judge`](mod@judge).
//!
//! A text is folded to one script and [`split`] into clauses. Each [`clause`] gives up its subject
//! and adverbs, and the first of the [`frames`] that fits its predicate writes down the claims.
//! Attributes have Chinese names, so that no value is compared with one in another language.

mod candidates;
mod clause;
mod frames;
mod judge;
mod lexicon;
mod marks;
mod mood;
mod numbers;
mod script;
mod sheet;
mod split;
mod subject;
mod surface;
mod terms;
mod topic;
mod whole_message;
mod words;

use crate::claim::{Claim, Status, Terms};
use crate::language::{List, Parse};
use crate::{Statement, Topic};
use clause::Clause;
use frames::Context;
pub use judge::{Evidence, judge};
pub(crate) use surface::{SurfaceFeatures, surface_features};

/// How much of a fact is read, in bytes. What is longer is compared by its words alone.
const LONGEST_FACT: usize = 1200;

/// The clauses that state lasting facts, or the whole of a short message if it says more.
pub(crate) fn statements(message: &str, speaker: &str) -> Vec<Statement> {
    let clauses = candidates::candidates(message, speaker).into_iter();
    let found: Vec<_> = clauses.map(|it| Statement::new(it.text, it.span)).collect();
    whole_message::whole(message, &found).map_or(found, |it| vec![Statement::new(it.text, it.span)])
}

pub(crate) fn parse(text: &str, subject: &str) -> Parse {
    let (text, speaker) = (script::fold(text), script::fold(subject));
    let mut specifics = terms::specifics(&text);
    if text.len() > LONGEST_FACT {
        return Parse {
            terms: terms::plain(&text).into_iter().collect(),
            specifics: specifics.into_iter().collect(),
            ..Parse::default()
        };
    }
    let (mut claims, mut terms, mut topic) = (Vec::new(), Vec::new(), None);
    let (mut context, mut list) = (Context::default(), List::default());
    for piece in split::clauses(&text, &speaker) {
        let words = &text[piece.span];
        if words.len() > split::LONGEST || mood::opens_aside(words) {
            terms.extend(terms::plain(words));
            continue;
        }
        let clause = Clause::new(words, &speaker);
        let sheet = frames::standing_request(&clause).unwrap_or_else(|| context.read(&clause));
        if sheet.claims.is_empty() {
            terms.extend(terms::plain(clause.text));
        } else if numbers::without_duration(&clause.predicate) != clause.predicate {
            terms.extend(terms::plain(
                &clause.predicate[numbers::without_duration(&clause.predicate).len()..],
            ));
        }
        terms.extend(terms::plain(&sheet.marks.when));
        terms.extend(terms::plain(sheet.subject.name.as_deref().unwrap_or_default()));
        terms.extend(terms::plain(&sheet.subject.qualifier));
        // However alike a model finds them, "我有鼻炎" does not repeat "我爸有鼻炎".
        let who = sheet.subject.name.as_deref().or(sheet.subject.relation);
        if sheet.claims.first().is_some_and(|claim| !claim.owner.is_speaker()) {
            specifics.extend(who.map(terms::marker));
            terms.extend(who.into_iter().chain(sheet.subject.relation).map(terms::marker));
        }
        topic = topic.or(match sheet.topic {
            _ if sheet.subject.is_pet() => Some(Topic::Pets),
            _ if !sheet.subject.is_speaker() => Some(Topic::People),
            topic => topic,
        });
        if !words::words!("他 她 它 那里 那儿 那边").is_in(words) {
            list.add_clause(&sheet.claims);
        }
        list.add_values(joined_values(&clause.predicate));
        claims.extend(sheet.claims);
    }
    // A size is compared in one unit, whatever digits it is given in.
    if !words::words!("身高 体重 米 斤 cm kg").is_in(&text) {
        terms.extend(terms::specifics(&text));
    }
    // The first claim is the one that a fact is known by.
    let is_implied = |claim: &Claim| matches!(claim.status, Status::Presumed | Status::Ended);
    claims.sort_by_key(is_implied);
    let stated = claims.iter().filter(|claim| !is_implied(claim));
    terms.extend(stated.flat_map(|claim| claim.value.iter()));
    Parse {
        claims,
        terms: terms.into_iter().collect(),
        specifics: specifics.into_iter().collect(),
        topic,
        list: list.finished(),
        values: Vec::new(),
    }
}

/// "绿茶" and "豆浆" in "爱喝绿茶和豆浆". Of the first only the last character is taken, since
/// those before it may belong to all.
fn joined_values(predicate: &str) -> impl Iterator<Item = Terms> {
    predicate.split(['、', '和', '与']).enumerate().map(|(number, value)| {
        let last = value.floor_char_boundary(value.len().saturating_sub(1));
        terms::plain(if number == 0 { &value[last..] } else { value }).into_iter().collect()
    })
}
