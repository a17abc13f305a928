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
#[derive(Clone, Copy, PartialEq)]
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

struct Sentence {
    /// The keys of its distinctive terms.
    distinctive: Vec<String>,
    terms: HashSet<String>,
    words: usize,
    /// It is about the user even if it has no private term, unlike "Thank you very much".
    is_personal: bool,
    /// The user still says it elsewhere.
    survives: bool,
}

#[derive(Default)]
pub(super) struct Wording {
    seen: HashSet<(String, bool)>,
    sentences: Vec<Sentence>,
    phrases: Phrases,
    /// The sentences that have each search term.
    postings: HashMap<String, Vec<usize>>,
    /// Each distinctive term, and whether it is private: no surviving text of the user's has it.
    distinctive: HashMap<String, bool>,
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

    pub fn is_empty(&self) -> bool {
        self.sentences.is_empty() && !self.is_literal()
    }

    pub fn add(&mut self, text: &str, origin: Origin) {
        let least = match origin {
            Origin::Agent => Distinctiveness::Specific,
            Origin::Fact | Origin::User => Distinctiveness::Uncommon,
        };
        for text in sentences(&without_blocks(text)).map(str::trim) {
            if !self.seen.insert((text.into(), origin == Origin::Fact)) {
                continue;
            }
            let (mut distinctive, number) = (Vec::new(), self.sentences.len());
            for_each_term(text, |_, key, kind| {
                distinctive.extend((kind >= least).then(|| key.to_owned()))
            });
            self.distinctive.extend(distinctive.iter().map(|key| (key.clone(), true)));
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
        if self.sentences.is_empty() {
            return;
        }
        // What a context block repeats is not the user's saying it again.
        let text = &without_blocks(text);
        for_each_term(text, |_, key, _| {
            self.distinctive.get_mut(key).into_iter().for_each(|it| *it = false)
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

    /// What to blank in a plain text.
    pub fn find(&self, text: &str, reach: Reach) -> Vec<Range<usize>> {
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
                found.extend((self.distinctive.get(key) == Some(&true)).then_some(range));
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

    /// What makes a plain text a possible copy. For a fact, that is any distinctive term.
    pub fn traces(&self, text: &str) -> Vec<Range<usize>> {
        if let Some(literal) = &self.literal {
            let mut found = self.find(text, Reach::Exposed);
            found.extend(text.to_lowercase().contains(&literal.to_lowercase()).then_some(0..0));
            return found;
        }
        let mut found = self.copies(text, MIN_COPY_WORDS - 1);
        for_each_term(text, |range, key, _| {
            let is_trace =
                self.distinctive.get(key).is_some_and(|&private| private || self.is_fact);
            found.extend(is_trace.then_some(range));
        });
        found
    }

    fn copies(&self, text: &str, least_words: usize) -> Vec<Range<usize>> {
        let found = self.phrases.find(text).into_iter();
        let is_wanted =
            |number: usize| self.sentences[number].words >= least_words && self.is_sought(number);
        found.filter(|it| is_wanted(it.number)).map(|it| it.range).collect()
    }

    fn is_sought(&self, number: usize) -> bool {
        let Sentence { distinctive, is_personal, survives, .. } = &self.sentences[number];
        !survives && (*is_personal || distinctive.iter().any(|key| self.distinctive[key]))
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
