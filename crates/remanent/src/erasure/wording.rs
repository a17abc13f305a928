//! The text that is being forgotten, and how it is recognised in other records.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use remanent_text::{
    Distinctiveness, for_each_term, is_unspaced, question_share, sentences, terms, without_blocks,
    word_ranges,
};

use super::phrases::Phrases;

/// A shorter sentence may occur in an unrelated record by chance.
const MIN_COPY_WORDS: usize = 4;
/// A longer sentence may have another's few words by chance.
const MAX_RESTATEMENT_BYTES: usize = 500;
/// A longer string is not part of another word by chance.
const MIN_SUBSTRING_BYTES: usize = 8;
const FIRST_PERSON: [&str; 8] = ["i", "im", "me", "my", "we", "our", "我", "咱"];

/// How much of a text is taken to be the user's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// It states a fact.
    Fact,
    /// The user wrote it, or asked to forget this one message.
    User,
    /// An assistant or a tool wrote it, so its vocabulary says little about the user.
    Agent,
}

/// What is redacted in a record, by its relation to what is forgotten.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Nothing: the user wrote it.
    Nothing,
    /// Whole copies of sentences: it has no known relation.
    Copies,
    /// Sentences and private terms: it was stored with the forgotten text.
    Terms,
    /// Restatements too: its writer had seen the forgotten text.
    Exposed,
}

#[derive(Clone, Default)]
struct Term {
    /// It is in the user's own part of the forgotten text.
    is_users: bool,
    /// It is specific or part of a fact, so even a JSON key gives it away.
    is_telling: bool,
    /// A surviving text of the user's has it, so it is not private.
    survives: bool,
}

#[derive(Clone)]
struct Sentence {
    /// The keys of its distinctive terms.
    distinctive: HashSet<String>,
    terms: HashSet<String>,
    words: usize,
    /// It is about the user even if it has no private term, unlike "Thank you very much".
    is_personal: bool,
    /// The user still says it elsewhere.
    survives: bool,
}

#[derive(Clone, Default)]
pub(super) struct Wording {
    seen: HashSet<(String, Origin)>,
    sentences: Vec<Sentence>,
    phrases: Phrases,
    /// The sentences that have each search term.
    postings: HashMap<String, Vec<usize>>,
    distinctive: HashMap<String, Term>,
    /// A string that the caller gave, in place of all the above.
    literal: Option<String>,
    /// The caller named a fact, so its sentences are sought even where the user still says them.
    is_fact: bool,
}

impl Wording {
    pub fn of_fact() -> Self {
        Self { is_fact: true, ..Self::default() }
    }

    pub fn literal(text: &str) -> Self {
        let mut this = Self { literal: Some(text.trim().into()), ..Self::default() };
        this.phrases.add(text, 0);
        this
    }

    pub fn is_literal(&self) -> bool {
        self.literal.is_some()
    }

    pub fn has_sentences(&self) -> bool {
        !self.seen.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        !(self.has_sentences() || self.is_literal())
    }

    pub fn add(&mut self, text: &str, origin: Origin) {
        let is_users = origin != Origin::Agent;
        let least = if is_users { Distinctiveness::Uncommon } else { Distinctiveness::Specific };
        for text in sentences(&without_blocks(text)).map(str::trim) {
            if !self.seen.insert((text.into(), origin)) {
                continue;
            }
            let (mut distinctive, number) = (HashSet::new(), self.sentences.len());
            for_each_term(text, |_, key, kind| {
                if kind >= least {
                    let term = self.distinctive.entry(key.into()).or_default();
                    term.is_users |= is_users;
                    term.is_telling |= origin == Origin::Fact || kind == Distinctiveness::Specific;
                    distinctive.insert(key.to_owned());
                }
            });
            // An assistant writes the same sentences in unrelated conversations.
            if !is_users {
                continue;
            }
            let is_about_self = word_ranges(text).iter().any(|it| FIRST_PERSON.contains(&&*it.1));
            let is_personal = origin == Origin::Fact
                || (origin == Origin::User && is_about_self && question_share(text) == 0.0);
            let terms: HashSet<_> = terms(text).into_iter().collect();
            terms
                .iter()
                .for_each(|term| self.postings.entry(term.clone()).or_default().push(number));
            // Three characters of Chinese are about two words.
            let unspaced = text.chars().filter(|&c| is_unspaced(c)).count();
            let words = text.split_whitespace().count() + unspaced * 2 / 3;
            self.phrases.add(text, number);
            self.sentences.push(Sentence {
                distinctive,
                terms,
                words,
                is_personal,
                survives: false,
            });
        }
    }

    /// Notes a text of the user's that stays. What it says is not private.
    pub fn survives(&mut self, text: &str) {
        if !self.has_sentences() {
            return;
        }
        // What a context block repeats is not the user's saying it again.
        let text = &without_blocks(text);
        for_each_term(text, |_, key, _| {
            self.distinctive.get_mut(key).into_iter().for_each(|it| it.survives = true)
        });
        if !self.is_fact {
            self.phrases.find(text).iter().for_each(|it| self.sentences[it.number].survives = true);
        }
    }

    /// Notes a fact that other messages still support, so that its restatements stay too.
    pub fn fact_survives(&mut self, text: &str) {
        self.survives(text);
        if !self.is_fact {
            self.restated(text).into_iter().for_each(|it| self.sentences[it].survives = true);
        }
    }

    /// What to blank in a plain text, or in a JSON key.
    pub fn find(&self, text: &str, reach: Reach, is_key: bool) -> Vec<Range<usize>> {
        if let Some(literal) = &self.literal {
            let whole = self.phrases.find(text).into_iter().filter(|it| it.has_edges);
            let inside =
                text.match_indices(literal).filter(|_| literal.len() >= MIN_SUBSTRING_BYTES);
            return whole
                .map(|it| it.range)
                .chain(inside.map(|(at, it)| at..at + it.len()))
                .collect();
        }
        if reach == Reach::Nothing {
            return Vec::new();
        }
        let mut found = self.copies(text, if reach == Reach::Copies { MIN_COPY_WORDS } else { 2 });
        if reach != Reach::Copies {
            for_each_term(text, |range, key, _| {
                let is_private = |it: &Term| !it.survives && (it.is_telling || !is_key);
                found.extend(self.distinctive.get(key).is_some_and(is_private).then_some(range));
            });
        }
        if reach == Reach::Exposed {
            for sentence in sentences(text).map(str::trim) {
                if self.restated(sentence).into_iter().any(|it| self.is_sought(it)) {
                    let start = sentence.as_ptr().addr() - text.as_ptr().addr();
                    found.push(start..start + sentence.len());
                }
            }
        }
        found
    }

    /// Returns true if a plain text has a copy, a private term of the user's, or half of the
    /// distinctive terms of a fact.
    pub fn has_trace(&self, text: &str) -> bool {
        if let Some(literal) = &self.literal {
            return text.to_lowercase().contains(&literal.to_lowercase())
                || !self.find(text, Reach::Exposed, false).is_empty();
        }
        let mut held = HashSet::new();
        for_each_term(text, |_, key, _| {
            held.extend(self.distinctive.get_key_value(key).map(|it| it.0))
        });
        let has_half = |Sentence { distinctive, .. }: &Sentence| {
            2 * distinctive.iter().filter(|key| held.contains(key)).count()
                >= distinctive.len().max(1)
        };
        held.iter().map(|&key| &self.distinctive[key]).any(|it| it.is_users && !it.survives)
            || (self.is_fact && self.sentences.iter().any(has_half))
            || !self.copies(text, MIN_COPY_WORDS - 1).is_empty()
    }

    fn copies(&self, text: &str, least_words: usize) -> Vec<Range<usize>> {
        let found = self.phrases.find(text).into_iter();
        let is_wanted =
            |number: usize| self.sentences[number].words >= least_words && self.is_sought(number);
        found.filter(|it| is_wanted(it.number)).map(|it| it.range).collect()
    }

    fn is_sought(&self, number: usize) -> bool {
        let Sentence { distinctive, is_personal, survives, .. } = &self.sentences[number];
        !survives && (*is_personal || distinctive.iter().any(|key| !self.distinctive[key].survives))
    }

    /// The personal sentences of which `sentence` has at least two terms, and three in four.
    fn restated(&self, sentence: &str) -> Vec<usize> {
        if sentence.len() > MAX_RESTATEMENT_BYTES {
            return Vec::new();
        }
        let own: HashSet<_> = terms(sentence).into_iter().collect();
        let mut shared = HashMap::new();
        for &number in own.iter().filter_map(|term| self.postings.get(term)).flatten() {
            *shared.entry(number).or_insert(0) += 1;
        }
        shared.retain(|&number, &mut count| {
            let forgotten = &self.sentences[number];
            forgotten.is_personal && count > 1 && count * 4 >= forgotten.terms.len() * 3
        });
        shared.into_keys().collect()
    }
}
