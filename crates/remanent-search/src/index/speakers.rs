//! Who has spoken, and which of them a query names.

use std::collections::BTreeMap;
use std::ops::Bound;

use foldhash::{HashMap, HashSet};
use remanent_text::{for_each_word, is_unspaced, term};

pub(crate) type SpeakerId = u32;

const UNNAMED_PERSON: SpeakerId = 0;
/// An assistant's name is often a common word, such as "AI", so it is never looked for.
const ASSISTANT: SpeakerId = 1;
const FIRST_NAMED: SpeakerId = 2;
const MIN_NICKNAME_BYTES: usize = 3;
const ALSO_COMMON_WORDS: [&str; 8] = ["will", "may", "bill", "mark", "hope", "art", "rose", "user"];

#[derive(Default)]
pub(crate) struct Speakers {
    ids: HashMap<Box<str>, SpeakerId>,
    named: Vec<Speaker>,
    /// Speakers by each normalised word of their name. Sorted, for prefix searches by nickname.
    by_word: BTreeMap<Box<str>, Vec<SpeakerId>>,
    /// Names in an unspaced script, which are matched whole, by their first two characters.
    by_start: HashMap<[char; 2], Vec<SpeakerId>>,
    bytes: usize,
}

struct Speaker {
    name: Box<str>,
    messages: usize,
}

/// The speakers that a query names, and the query without them.
#[derive(Default)]
pub(crate) struct NamedSpeakers {
    /// Distinct, in the order named.
    pub speakers: Vec<SpeakerId>,
    /// People seldom say their own names, so as keywords the names would match other speakers'
    /// messages.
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
        let id = self.ids.get(name).copied().unwrap_or_else(|| self.register(name));
        self.named[(id - FIRST_NAMED) as usize].messages += 1;
        id
    }

    /// Adds a speaker whose messages are not in this index.
    pub fn insert_with_count(&mut self, name: &str, messages: usize) {
        let id = self.insert(Some(name), false);
        self.named[(id - FIRST_NAMED) as usize].messages = messages;
    }

    pub fn remove(&mut self, id: SpeakerId) {
        if let Some(named) = id.checked_sub(FIRST_NAMED) {
            self.named[named as usize].messages -= 1;
        }
    }

    pub fn named_in(&self, query: &str) -> NamedSpeakers {
        let mut named = NamedSpeakers::default();
        let query = self.replace_unspaced(query, &mut named.speakers);
        let mut previous = None;
        for token in query.split_inclusive(|c: char| !is_name_character(c) && c != '\'' && c != '’')
        {
            let word = token.trim_end_matches(|c| !is_name_character(c));
            // "will" and "may" are names only when capitalised, and a first word is capitalised anyway.
            let is_capitalised =
                word.starts_with(char::is_uppercase) && !named.in_first_person.is_empty();
            let speaker = self.speaker_named_by(word, is_capitalised);
            match speaker {
                Some(id) => {
                    if previous == speaker {
                        // A surname: the full name becomes one pronoun.
                        named
                            .in_first_person
                            .truncate(named.in_first_person.rfind(['I', 'm']).unwrap_or(0));
                    }
                    named.in_first_person.push_str(
                        if word.ends_with("'s") || word.ends_with("’s") { "my" } else { "I" },
                    );
                    named.in_first_person.push_str(&token[word.len()..]);
                    named.without_names.push_str(&token[word.len()..]);
                    named.speakers.push(id);
                }
                None => {
                    named.in_first_person.push_str(token);
                    named.without_names.push_str(token);
                }
            }
            previous = speaker;
        }
        let mut seen = HashSet::default();
        named.speakers.retain(|&id| seen.insert(id));
        named
    }

    /// About how much memory the names take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn register(&mut self, name: &str) -> SpeakerId {
        let id = FIRST_NAMED + self.named.len() as SpeakerId;
        if !name.contains(is_unspaced) {
            for_each_word(name, |word| {
                if word.len() > 1 && term(word).is_some() {
                    self.by_word.entry(word.into()).or_default().push(id);
                }
            });
        } else if let Some(start) = first_two(name) {
            self.by_start.entry(start).or_default().push(id);
        }
        self.named.push(Speaker { name: name.into(), messages: 0 });
        self.ids.insert(name.into(), id);
        self.bytes += 3 * name.len() + 200;
        id
    }

    /// Replaces each name in an unspaced script with "我", and adds its speaker to `speakers`. The
    /// longest match wins.
    fn replace_unspaced(&self, query: &str, speakers: &mut Vec<SpeakerId>) -> String {
        let (mut replaced, mut rest) = (String::with_capacity(query.len()), query);
        while let Some(first) = rest.chars().next() {
            let alike = first_two(rest).and_then(|start| self.by_start.get(&start));
            let found = self.live(alike).filter(|(_, speaker)| rest.starts_with(&*speaker.name));
            let (character, length) = match found.max_by_key(|(_, speaker)| speaker.name.len()) {
                Some((id, speaker)) => {
                    speakers.push(id);
                    ('我', speaker.name.len())
                }
                None => (first, first.len_utf8()),
            };
            replaced.push(character);
            rest = &rest[length..];
        }
        replaced
    }

    /// Finds the speaker whose name has this word or, if it is capitalised, starts with it.
    fn speaker_named_by(&self, written: &str, is_capitalised: bool) -> Option<SpeakerId> {
        if self.named.is_empty() {
            return None;
        }
        let mut words = Vec::new();
        for_each_word(written, |word| words.push(word.to_owned()));
        let word = words.last()?.as_str();
        if !is_capitalised && ALSO_COMMON_WORDS.contains(&word) && !written.contains(['\'', '’'])
        {
            return None;
        }
        most_active(self.live(self.by_word.get(word))).or_else(|| {
            let could_be_nickname =
                is_capitalised && word.len() >= MIN_NICKNAME_BYTES && term(word).is_some();
            let later = self.by_word.range::<str, _>((Bound::Excluded(word), Bound::Unbounded));
            let longer = later.take_while(|(name, _)| could_be_nickname && name.starts_with(word));
            most_active(longer.flat_map(|(_, ids)| self.live(Some(ids))))
        })
    }

    /// Those of `ids` who have a message.
    fn live<'a>(
        &'a self,
        ids: Option<&'a Vec<SpeakerId>>,
    ) -> impl Iterator<Item = (SpeakerId, &'a Speaker)> {
        let speakers = ids.into_iter().flatten();
        speakers
            .map(|&id| (id, &self.named[(id - FIRST_NAMED) as usize]))
            .filter(|(_, speaker)| speaker.messages > 0)
    }
}

fn most_active<'a>(speakers: impl Iterator<Item = (SpeakerId, &'a Speaker)>) -> Option<SpeakerId> {
    speakers.max_by_key(|(_, speaker)| (speaker.messages, &speaker.name)).map(|(id, _)| id)
}

fn first_two(text: &str) -> Option<[char; 2]> {
    let mut characters = text.chars();
    Some([characters.next()?, characters.next()?])
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}
