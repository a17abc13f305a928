//! Cues in a query.

use super::Words;
use super::message::is_question;
use crate::sentences;

/// What kind of answer a query expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueryCues<'a> {
    /// The query's last question, or else the whole query. Background usually precedes the
    /// question.
    pub question: &'a str,
    /// It asks for a time.
    pub asks_when: bool,
    /// It asks for a person, a place or a name.
    pub asks_name: bool,
    /// It asks for an amount.
    pub asks_number: bool,
    /// It asks for advice, not about the past.
    pub asks_advice: bool,
    /// It asks what the assistant said, alone or as part of an account of the conversation.
    pub asks_about_replies: bool,
    /// It is about the asker's own life, or about what was said before.
    pub is_personal: bool,
}

impl<'a> QueryCues<'a> {
    /// Reads the cues of `query`.
    pub fn of(query: &'a str) -> Self {
        let question =
            sentences(query).filter(|sentence| is_question(sentence)).last().unwrap_or(query);
        let question = question
            .rsplit_once('：')
            .map(|(_, rest)| rest)
            .filter(|rest| rest.len() > 9)
            .unwrap_or(question);
        let (all, asked) = (Words::of(query), Words::of(question));
        let asks_when = asked.iter().take(2).any(|word| word == "when")
            || asked.has("how long|what date|what day|what time|what month|what year|which day|which month|which year")
            || asked.has("many days|many weeks|many months|many years|时候|时间|哪天|多久|几号|何时");
        let asks_number =
            asked.has("how many|how much|how old|how long|how often|多少|多大|几个|几岁");
        let asks_about_replies = follows(&all, "you", is_past_tense)
            || all.has("did you|have you|your advice|your answer|your suggestion|your suggestions|your recommendation")
            || all.has("summary|summarize|summarise|recap|sum up|你说|你给|你推|你建|总结");
        let own_past = all.has("did i|have i|had i|was i|did we|have we|were we")
            || ["i", "we"].iter().any(|subject| follows(&asked, subject, is_past_tense));
        let looks_back =
            own_past || asks_about_replies || asks_when || asks_number || asked.has("did|was|were");
        Self {
            question,
            asks_when,
            asks_name: asked.iter().take(2).any(|word| matches!(word, "who" | "where"))
                || asked.has("name|names|named|called|city|cities|country|countries"),
            asks_number,
            asks_advice: !looks_back
                && all.has("should|could|can|would|suggest|recommend|advice|tips|ideas|help|how do i|推荐|建议|应该|怎么"),
            asks_about_replies,
            is_personal: own_past
                || asks_about_replies
                || all.has("my|mine|our|am i|should i|for me|about me|remind me|我")
                || (all.has("do i|i need") && !all.has("how do i")),
        }
    }
}

/// Whether a query's [term](crate::term) refers to the conversation itself, as in "what did I tell
/// you about…". The relevant message is unlikely to contain it.
pub fn is_about_talking(term: &str) -> bool {
    const TERMS: [&str; 15] = [
        "say", "tell", "mention", "discuss", "talk", "convers", "chat", "rememb", "remind",
        "recal", "summari", "summar", "summaris", "recap", "pleas",
    ];
    // These are not stop words, since their characters also occur in content words.
    const CHINESE_TERMS: [&str; 19] = [
        "说", "说过", "聊", "聊过", "告诉", "提到", "提过", "记得", "请", "请问", "怎", "怎么",
        "么样", "怎样", "如何", "多少", "哪里", "哪儿", "为什",
    ];
    TERMS.contains(&term) || CHINESE_TERMS.contains(&term)
}

/// Whether a date is relative to the time of speaking, as "last Friday" is. The same words in an
/// older message meant other days, so they must not be matched as keywords.
pub fn is_relative_date(date: &str) -> bool {
    Words::of(date).has("last|next|this|past|ago|yesterday|today|tomorrow|tonight")
}

fn follows(words: &Words, first: &str, second: fn(&str) -> bool) -> bool {
    words.iter().zip(words.iter().skip(1)).any(|(a, b)| a == first && second(b))
}

fn is_past_tense(word: &str) -> bool {
    const IRREGULAR: [&str; 10] =
        ["said", "told", "gave", "wrote", "made", "brought", "went", "got", "had", "met"];
    (word.ends_with("ed") && !word.ends_with("eed")) || IRREGULAR.contains(&word)
}
