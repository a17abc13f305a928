//! Who has spoken, and which of them a query names.

use foldhash::HashMap;
use remanent_text::{for_each_word, is_unspaced, term};

pub(crate) type SpeakerId = u32;

const UNNAMED_PERSON: SpeakerId = 0;
/// An assistant's name is often a common word, such as "AI", so it is never looked for.
const ASSISTANT: SpeakerId = 1;
const FIRST_NAMED: SpeakerId = 2;
const MIN_NICKNAME_BYTES: usize = 3;

#[derive(Default)]
pub(crate) struct Speakers {
    ids: HashMap<Box<str>, SpeakerId>,
    named: Vec<Speaker>,
}

struct Speaker {
    name: Box<str>,
    /// The folded words of the name. None for a name in an unspaced script, which is matched whole.
    words: Vec<String>,
    messages: usize,
}

/// The speakers that a query names, and the query without them.
#[derive(Default)]
pub(crate) struct Named {
    /// In the order named, each once.
    pub speakers: Vec<SpeakerId>,
    /// People seldom say their own names, so as keywords these would find the wrong side's messages.
    pub without_names: String,
    pub in_first_person: String,
}

impl Speakers {
    pub fn insert(&mut self, name: Option<&str>, from_assistant: bool) -> SpeakerId {
        let name = match name {
            _ if from_assistant => return ASSISTANT,
            None => return UNNAMED_PERSON,
            Some(name) => name,
        };
        let id = self.ids.get(name).copied().unwrap_or_else(|| {
            let mut words = Vec::new();
            if !name.contains(is_unspaced) {
                for_each_word(name, |word| {
                    words.extend((word.len() > 1 && term(word).is_some()).then(|| word.into()))
                });
            }
            let id = FIRST_NAMED + self.named.len() as SpeakerId;
            self.named.push(Speaker { name: name.into(), words, messages: 0 });
            self.ids.insert(name.into(), id);
            id
        });
        self.named[(id - FIRST_NAMED) as usize].messages += 1;
        id
    }

    pub fn remove(&mut self, id: SpeakerId) {
        if let Some(named) = id.checked_sub(FIRST_NAMED) {
            self.named[named as usize].messages -= 1;
        }
    }

    pub fn named_in(&self, query: &str) -> Named {
        let mut named = Named::default();
        let mut query = query.to_owned();
        for (id, speaker) in self.live() {
            if speaker.name.contains(is_unspaced)
                && speaker.name.chars().count() > 1
                && query.contains(&*speaker.name)
            {
                named.speakers.push(id);
                query = query.replace(&*speaker.name, "我");
            }
        }
        let mut previous = None;
        for token in query.split_inclusive(|c: char| !is_name_character(c) && c != '\'' && c != '’')
        {
            let word = token.trim_end_matches(|c| !is_name_character(c));
            let speaker = self.answering_to(word);
            match speaker {
                Some(id) => {
                    if previous == speaker {
                        // A surname: it and the first name are one pronoun.
                        named
                            .in_first_person
                            .truncate(named.in_first_person.rfind(['I', 'm']).unwrap_or(0));
                    }
                    named.in_first_person.push_str(
                        if word.ends_with("'s") || word.ends_with("’s") { "my" } else { "I" },
                    );
                    named.in_first_person.push_str(&token[word.len()..]);
                    named.without_names.push_str(&token[word.len()..]);
                    if !named.speakers.contains(&id) {
                        named.speakers.push(id);
                    }
                }
                None => {
                    named.in_first_person.push_str(token);
                    named.without_names.push_str(token);
                }
            }
            previous = speaker;
        }
        named
    }

    /// The speaker whom a word of a query names in full or, if capitalised, by the start of a name.
    fn answering_to(&self, written: &str) -> Option<SpeakerId> {
        if self.named.is_empty() {
            return None;
        }
        let mut words = Vec::new();
        for_each_word(written, |word| words.push(word.to_owned()));
        let word = words.last()?;
        let busiest = |matches: &dyn Fn(&String) -> bool| {
            let matching = self.live().filter(|(_, speaker)| speaker.words.iter().any(matches));
            matching.max_by_key(|(_, speaker)| (speaker.messages, &speaker.name)).map(|(id, _)| id)
        };
        busiest(&|part| part == word).or_else(|| {
            let could_be_nickname = written.starts_with(char::is_uppercase)
                && word.len() >= MIN_NICKNAME_BYTES
                && term(word).is_some();
            busiest(&|part| could_be_nickname && part.starts_with(word.as_str()))
        })
    }

    fn live(&self) -> impl Iterator<Item = (SpeakerId, &Speaker)> {
        (FIRST_NAMED..).zip(&self.named).filter(|(_, speaker)| speaker.messages > 0)
    }
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}
