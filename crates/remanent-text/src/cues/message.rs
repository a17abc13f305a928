//! Cues in a message.

use crate::sentences::is_closer;
use crate::{for_each_word, sentences};

/// How a message is worded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MessageCues {
    /// How often the speaker refers to themselves.
    pub first_person: u16,
    /// How often the speaker addresses the listener.
    pub second_person: u16,
    /// It has a capitalised word inside a sentence: probably a person, a place or a title.
    pub has_name: bool,
    /// It has a number, in digits or words.
    pub has_number: bool,
    /// It states a preference or a rule, which stays relevant to much later requests.
    pub states_preference: bool,
}

impl MessageCues {
    /// Reads the cues of `text`.
    pub fn of(text: &str) -> Self {
        let mut cues = Self::default();
        for sentence in sentences(text) {
            cues.read(sentence);
        }
        cues
    }

    fn read(&mut self, sentence: &str) {
        let (mut opening, mut after_i) = (true, false);
        for_each_word(sentence, |word| {
            match word {
                "i" | "me" | "my" | "we" | "our" | "im" | "ive" | "我" => {
                    self.first_person = self.first_person.saturating_add(1);
                }
                "you" | "your" | "u" | "ur" | "你" | "您" => {
                    self.second_person = self.second_person.saturating_add(1)
                }
                "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten"
                | "twice" => {
                    self.has_number = true;
                }
                "always" | "never" | "remember" | "avoid" if opening => {
                    self.states_preference = true
                }
                "like" | "love" | "enjoy" | "hate" | "dislike" | "avoid" | "rather" if after_i => {
                    self.states_preference = true;
                }
                "prefer" | "preference" | "favorite" | "favourite" | "allergic" | "喜欢"
                | "讨厌" | "过敏" => {
                    self.states_preference = true;
                }
                _ => self.has_number |= word.starts_with(|c: char| c.is_ascii_digit()),
            }
            opening &= word == "please";
            after_i = word == "i"
                || (after_i && matches!(word, "really" | "usually" | "always" | "absolutely"));
        });
        self.has_name |= has_name(sentence);
    }
}

fn has_name(sentence: &str) -> bool {
    const CALENDAR: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February \
        March April May June July August September October November December";
    let words = sentence.split(' ');
    // After a comma or a greeting, a name is usually just the listener's.
    words.clone().zip(words.skip(1)).enumerate().any(|(place, (before, word))| {
        let word = word.trim_start_matches(['"', '“']);
        matches!(word.as_bytes(), [b'A'..=b'Z', second, ..] if second.is_ascii_alphabetic())
            && before.ends_with(|c: char| c.is_ascii_lowercase())
            && (place > 0
                || !["hey", "hi", "hello", "thanks"]
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(before)))
            && !CALENDAR.split(' ').any(|known| {
                known == word.trim_end_matches(|c: char| c == 's' || !c.is_alphabetic())
            })
    })
}

/// The share of `text`, from 0 to 1, that is questions.
pub fn question_share(text: &str) -> f32 {
    // Most long texts have no question, so skip splitting them into sentences.
    if text.len() > 400 && !text.contains('?') && !text.contains('？') {
        return 0.0;
    }
    let asked: usize = sentences(text).filter(|sentence| is_question(sentence)).map(str::len).sum();
    asked as f32 / text.len().max(1) as f32
}

/// Also checks the opening words, since people omit the question mark in chat.
pub(super) fn is_question(sentence: &str) -> bool {
    let sentence = sentence.trim_end_matches(|c: char| c.is_whitespace() || is_closer(c));
    if sentence.trim_end_matches(['!', '！']).ends_with(['?', '？', '؟', '吗', '嗎']) {
        return true;
    }
    if sentence.ends_with(['.', '!', ':']) {
        return false;
    }
    let mut words = sentence.split_whitespace();
    let mut next_is = |choices: &str| {
        words
            .next()
            .is_some_and(|word| choices.split(' ').any(|choice| choice.eq_ignore_ascii_case(word)))
    };
    next_is("what how where when why who which do did are have can would")
        && next_is("you u do did are is was were about")
}
