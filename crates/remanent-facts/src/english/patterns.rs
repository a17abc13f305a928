//! The few kinds of clause whose meaning is certain without a model.

use std::ops::Range;

use super::words::{is_among, plain, words};
use crate::claim::{Attribute, Claim, Owner, Status, Term, Terms};
use crate::{Slot, Topic};

/// What a value must be for its pattern to apply.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Any,
    /// A capitalised word, or a lone one.
    Name,
    /// It is one word.
    Word,
    /// It starts with an article or a number.
    Counted,
}

/// The verbs, in the first person and with commas between, and what they claim.
struct Pattern(&'static str, Value, Attribute, Status, Option<Topic>, Option<Slot>);

#[rustfmt::skip]
const PATTERNS: &[Pattern] = {
    use {Attribute as A, Slot as S, Status::*, Topic as T, Value::*};
    &[
        Pattern("live in,am based in,moved to,moved back to,relocated to", Name, A::HOME, Holds, Some(T::Home), Some(S::Home)),
        Pattern("work at,work for,got a job at,started at", Name, A::EMPLOYER, Holds, Some(T::Work), Some(S::Employer)),
        Pattern("work as", Counted, A::JOB, Holds, Some(T::Work), Some(S::Job)),
        Pattern("drive", Counted, A::CAR, Holds, Some(T::Possessions), Some(S::Car)),
        Pattern("am allergic to", Any, A::ALLERGY, Holds, Some(T::Health), Some(S::Allergy)),
        Pattern("was diagnosed with", Any, A::HAS, Holds, Some(T::Health), None),
        Pattern("am from,was born in,grew up in", Name, A::many("origin"), Holds, Some(T::Identity), Some(S::Origin)),
        Pattern("speak", Name, A::many("speak"), Holds, Some(T::Identity), Some(S::Language)),
        Pattern("like,love,enjoy,prefer", Any, A::LIKES, Holds, None, None),
        Pattern("hate,dislike,cant stand", Any, A::LIKES, Denied, None, None),
        Pattern("have,adopted,bought", Counted, A::HAS, Holds, None, None),
        Pattern("have", Word, A::HAS, Holds, None, None),
        Pattern("take", Name, A::many("take"), Holds, None, None),
        Pattern("own,keep,collect,grow", Any, A::HAS, Holds, None, None),
        Pattern("am", Counted, A::IS, Holds, Some(T::Identity), None),
        Pattern("play", Any, A::many("play"), Holds, Some(T::Interests), None),
        Pattern("study", Any, A::many("study"), Holds, Some(T::Education), None),
        Pattern("teach", Any, A::many("teach"), Holds, Some(T::Work), None),
        Pattern("eat,drink", Any, A::many("eat"), Holds, Some(T::Food), None),
        Pattern("sold,quit,gave up", Any, A::Any, Ended, None, None),
    ]
};

const ADVERBS: &str = "now also still just finally really currently recently actually days anymore";
const DIETS: &str = "vegan vegetarian pescatarian";
const COUNTS: &str = "a an one two three four five six";
/// Someone may have several of these, so "my sister is Ida" does not replace "my sister is Eva".
const RELATIVES: &str = "sister brother son daughter cousin aunt uncle friend colleague neighbour \
    neighbor niece nephew cat dog mother mum mom father dad wife husband partner";

pub(super) struct Word {
    /// In lower case, with no apostrophe.
    pub text: String,
    pub span: Range<usize>,
    pub is_capital: bool,
}

pub(super) struct Match {
    pub claim: Claim,
    pub topic: Option<Topic>,
    pub value: Option<(Slot, Range<usize>)>,
    /// The words that the attribute stands for.
    pub verb: Range<usize>,
    /// Whether it starts with "I", "we" or "my".
    pub is_first_person: bool,
}

pub(super) fn tokens(text: &str, clause: Range<usize>) -> Vec<Word> {
    let mut found = Vec::new();
    for span in words(&text[clause.clone()]) {
        let span = clause.start + span.start..clause.start + span.end;
        let (written, word) = (&text[span.clone()], plain(&text[span.clone()]));
        let parts = match &*word {
            "im" => "i am",
            "ive" => "i have",
            "weve" => "we have",
            "dont" | "doesnt" => "not",
            word => word,
        };
        let is_capital = written.starts_with(char::is_uppercase) && !found.is_empty();
        let parts = parts.split(' ').filter(|part| part.starts_with(char::is_alphanumeric));
        found.extend(parts.map(|part| Word { text: part.into(), span: span.clone(), is_capital }));
    }
    found
}

pub(super) fn terms<'a>(text: &str, words: impl IntoIterator<Item = &'a Word>) -> Terms {
    let content = words.into_iter().filter(|word| !is_among(&word.text, ADVERBS));
    let terms = content.flat_map(|word| remanent_text::terms(&text[word.span.clone()]));
    terms.map(|term| Term::new(&term)).collect()
}

/// Matches one clause of a fact about `subject`.
pub(super) fn read(text: &str, words: &[Word], subject: &str) -> Option<Match> {
    let subject = plain(subject);
    let first =
        words.iter().position(|word| word.text != "the" && !is_among(&word.text, ADVERBS))?;
    let is_subject = |name: &str| is_among(name, &subject) || name == "user";
    let head = &*words[first].text;
    let is_first_person = is_among(head, "i we my our");
    let found = if is_among(head, "my our") || head.strip_suffix('s').is_some_and(is_subject) {
        of_possession(text, words, first + 1)
    } else {
        let start = first + usize::from(is_first_person || is_subject(head));
        // "Vera works at Kone".
        let by_name = || {
            let is_name =
                start == first && text[words[first].span.clone()].starts_with(char::is_uppercase);
            let owner = Owner { name: Some(Term::new(head)), ..Owner::default() };
            let found = of_owner(text, words, first + 1, owner)
                .filter(|_| is_name && words[first + 1].text.ends_with('s'))?;
            Some(Match { topic: None, value: None, ..found })
        };
        of_owner(text, words, start, Owner::default()).or_else(by_name)
    };
    found.map(|found| Match { is_first_person, ..found })
}

/// "My locker is 12", or "my aunt lives in Hull".
fn of_possession(text: &str, words: &[Word], start: usize) -> Option<Match> {
    let rest = words.get(start..)?;
    if let [noun, first, second, name] = rest
        && let noun = noun.text.trim_end_matches('s')
        && is_among(noun, RELATIVES)
        && matches!((&*first.text, &*second.text), ("is", "called" | "named") | ("name", "is"))
    {
        let (noun, value) = (Some(Term::new(noun)), terms(text, [name]));
        let owner = Owner { noun, name: Some(Term::new(&name.text)), ..Owner::default() };
        let claim = Claim { owner, attribute: Attribute::NAME, value, status: Status::Holds };
        return Some(Match {
            claim,
            topic: relative_topic(&rest[0]),
            value: None,
            verb: start + 1..start + 3,
            is_first_person: false,
        });
    }
    if let [noun, _, ..] = rest
        && is_among(&noun.text, RELATIVES)
    {
        let name = rest[1].is_capital.then(|| Term::new(&rest[1].text));
        let owner = Owner { noun: Some(Term::new(&noun.text)), name, ..Owner::default() };
        let found = of_owner(text, words, start + 1 + usize::from(name.is_some()), owner);
        if let Some(found) = found {
            return Some(Match { topic: relative_topic(noun), value: None, ..found });
        }
    }
    let verb = rest.iter().take(5).position(|word| is_among(&word.text, "is are"))?;
    let (thing, value) = (&rest[..verb], &rest[verb + 1..]);
    let is_definite = |word: &Word| {
        word.is_capital || word.text.contains(char::is_numeric) || word.text == "tomorrow"
    };
    let is_favourite = is_among(&thing.first()?.text, "favourite favorite");
    let has_mask = text.contains(remanent_text::MASK);
    if !(is_favourite || has_mask || value.iter().any(is_definite)) || value.first()?.text == "not"
    {
        return None;
    }
    let name = terms(text, thing).digest();
    let is_one_of_many = is_among(&thing[verb - 1].text, RELATIVES);
    let attribute = if is_one_of_many { Attribute::Many(name) } else { Attribute::One(name) };
    let slot = [("name", Slot::Name), ("birthday", Slot::Birthday)];
    let slot = slot.into_iter().find(|(name, _)| verb == 1 && thing[0].text == *name);
    Some(Match {
        claim: Claim {
            owner: Owner::default(),
            attribute,
            value: terms(text, value),
            status: Status::Holds,
        },
        topic: slot.map(|_| Topic::Identity).or(is_favourite.then_some(Topic::Preferences)),
        value: slot.map(|(_, slot)| (slot, value[0].span.start..value[value.len() - 1].span.end)),
        verb: 0..0,
        is_first_person: false,
    })
}

fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

fn relative_topic(noun: &Word) -> Option<Topic> {
    Some(if is_among(&noun.text, "cat cats dog dogs") { Topic::Pets } else { Topic::People })
}

fn of_owner(text: &str, words: &[Word], start: usize, owner: Owner) -> Option<Match> {
    let is_negation = |word: &Word| is_among(&word.text, "not no longer never");
    let is_skipped = |at: &usize| {
        let (word, next) = (&words[*at], words.get(at + 1).map_or("", |next| &next.text));
        is_negation(word)
            || is_among(&word.text, ADVERBS)
            || is_among(&word.text, "have has do does") && is_among(next, "moved just not")
    };
    let kept: Vec<usize> = (start..words.len()).filter(|at| !is_skipped(at)).collect();
    let is_negated = words.iter().any(is_negation);
    let is_addition = words.iter().any(|word| is_among(&word.text, "also too"));
    let verb = match &*words[*kept.first()?].text {
        "is" | "are" => "am",
        "has" => "have",
        verb => verb,
    };
    let diet =
        kept.last().map(|&at| &words[at]).filter(|it| kept.len() <= 3 && is_among(&it.text, DIETS));
    let as_diet = Pattern(
        "am",
        Value::Any,
        Attribute::DIET,
        Status::Holds,
        Some(Topic::Food),
        Some(Slot::Diet),
    );
    let patterns = diet.map(|_| &as_diet).into_iter().chain(PATTERNS);
    let mut phrases =
        patterns.flat_map(|pattern| pattern.0.split(',').map(move |it| (pattern, it)));
    phrases
        .find_map(|(&Pattern(_, kind, attribute, status, topic, slot), phrase)| {
            let phrase: Vec<_> = phrase.split(' ').collect();
            let (said, value) = kept.split_at_checked(phrase.len())?;
            let fits = (verb == phrase[0] || verb.strip_suffix('s') == Some(phrase[0]))
                && said.iter().zip(&phrase).skip(1).all(|(&at, word)| words[at].text == *word);
            let mut value: Vec<_> = value.iter().map(|&at| &words[at]).collect();
            let first = *value.first().filter(|_| fits)?;
            let is_counted =
                is_among(&first.text, COUNTS) || first.text.starts_with(char::is_numeric);
            match kind {
                // "I moved to Linz in 2004" may be long out of date.
                Value::Name if value.iter().any(|word| is_year(&word.text)) => return None,
                Value::Name if first.is_capital => {
                    value.truncate(value.iter().take_while(|word| word.is_capital).count());
                }
                Value::Name if value.len() > 1 || text.contains(char::is_uppercase) => return None,
                Value::Word if value.len() > 1 => return None,
                Value::Counted if !is_counted => return None,
                _ => {}
            }
            let status = match status {
                Status::Holds if is_negated => Status::Denied,
                Status::Holds if is_addition && matches!(attribute, Attribute::One(_)) => {
                    Status::Presumed
                }
                _ if is_negated => return None,
                status => status,
            };
            let shown = &value[usize::from(is_among(&first.text, "a an"))..];
            let span = shown.first()?.span.start..shown.last()?.span.end;
            Some(Match {
                claim: Claim { owner: owner.clone(), attribute, value: terms(text, value), status },
                topic,
                value: slot.filter(|_| !is_negated).map(|slot| (slot, span)),
                verb: said[0]..said[said.len() - 1] + 1,
                is_first_person: false,
            })
        })
        .filter(|found| !found.claim.value.is_empty())
}

/// The byte ranges of a text's clauses: its sentences, cut where a new subject follows a joint.
pub(super) fn clauses(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut offset) = (Vec::new(), 0);
    for sentence in remanent_text::sentences(text) {
        let spans = words(sentence);
        let is = |at: usize, listed| is_among(&plain(&sentence[spans[at].clone()]), listed);
        let mut start = 0;
        for at in 1..=spans.len() {
            let is_cut = at == spans.len()
                || is(at - 1, ", ; and but so because since")
                    && is(at, "i im ive we my can could what how any please live lives work works");
            if is_cut {
                start = (start..at).find(|&at| !is(at, "\n")).unwrap_or(start);
                let end = (start..at).rfind(|&at| !is(at, ", ; and but so because since \n"));
                found.extend(end.map(|end| offset + spans[start].start..offset + spans[end].end));
                start = at;
            }
        }
        offset += sentence.len();
    }
    found
}
