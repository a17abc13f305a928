//! Writes a hit as one line of a prompt.

use std::collections::HashSet;
use std::fmt::Write;

use super::Item;
use super::facts::FoundFact;
use super::search::Candidate;
use crate::config::Language;
use crate::inference::format_time;
use crate::model::{DateRange, Time};

/// Each caller's form of a line.
#[derive(Clone, Copy)]
pub(super) enum LineFormat {
    /// `[Mon 2024-07-01] user: text`, in the context block.
    Quotation,
    /// `[2024-07-01 09:30:00 Monday] text`, in chat and `retrieve_memory`.
    Timestamped(Language),
}

impl LineFormat {
    /// `text` is the item's text, or the start of it.
    pub fn line(self, user: &str, item: &Item, text: &str, question: Option<&str>) -> String {
        match (self, item) {
            (Self::Quotation, Item::Message(candidate)) => message_line(candidate, text, question),
            (Self::Quotation, Item::Fact(scored)) => fact_line(user, &scored.found),
            (Self::Timestamped(language), _) => {
                let speaker = item.speaker_prefix(user);
                let note = match (item.ended().is_some(), language) {
                    (false, _) => "",
                    (true, Language::English) => " (no longer so)",
                    (true, Language::Chinese) => "（已过时）",
                };
                let (time, dates) =
                    (format_time(item.time(), language), date_notes(text, item.dates()));
                format!("[{time}] {speaker}{}{dates}{note}", one_line(text))
            }
        }
    }
}

const MAX_DATES: usize = 4;

/// Formats a message with `text`, which starts where its passage does.
fn message_line(candidate: &Candidate, text: &str, question: Option<&str>) -> String {
    let (message, start) = (&candidate.message, candidate.passage.start);
    let speaker = one_line(message.name.as_deref().unwrap_or(message.role.as_str()));
    let asked = question.map_or(String::new(), |question| format!(", asked \"{question}\""));
    let before = if start > 0 { "… " } else { "" };
    let after = if start + text.len() < message.text.len() { " …" } else { "" };
    let (dates, end) = (date_notes(text, &message.dates), candidate.superseded.map(|(_, end)| end));
    let (day, text, superseded) = (day(message.time), one_line(text), superseded(end));
    format!("[{day}] {speaker}{asked}: {before}{text}{after}{dates}{superseded}\n")
}

fn fact_line(user: &str, FoundFact { fact, ended, .. }: &FoundFact) -> String {
    let subject = one_line(if fact.subject == user { "user" } else { &fact.subject });
    let role = match (fact.is_insight(), fact.quoted) {
        (true, _) => "profile of ",
        (false, true) => "",
        (false, false) => "note on ",
    };
    let (dates, superseded) = (date_notes(&fact.text, &fact.dates), superseded(*ended));
    let (day, text) = (day(fact.valid_from), one_line(&fact.text));
    format!("[{day}] {role}{subject}: {text}{dates}{superseded}\n")
}

fn superseded(end: Option<Time>) -> String {
    end.map_or(String::new(), |end| format!(" (out of date since {})", end.date()))
}

/// A model cannot be trusted to work out which day "last Friday" was.
fn date_notes(text: &str, dates: &[DateRange]) -> String {
    let (mut seen, mut notes) = (HashSet::new(), String::new());
    let dates = dates.iter().filter(|date| {
        text.contains(&date.text) && !date.text.contains(&date.from.0.year().to_string())
    });
    for date in dates.filter(|date| seen.insert(&date.text)).take(MAX_DATES) {
        let words = if date.text.is_empty() { String::new() } else { one_line(&date.text) + " = " };
        let until = if date.to == date.from { String::new() } else { format!(" to {}", date.to) };
        let _ = write!(notes, " ({words}{}{until})", date.from);
    }
    notes
}

pub(super) fn day(time: Time) -> impl std::fmt::Display {
    time.date().strftime("%a %Y-%m-%d")
}

/// Keeps a user's text on its line and inside the block, whatever it holds.
pub(crate) fn one_line(text: &str) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    let mut pieces = line.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // A model reads past spaces and invisible characters in a tag.
        let letters = piece.chars().filter(|c| c.is_alphanumeric()).take("memory".len());
        let is_ours = letters.map(|c| c.to_ascii_lowercase()).eq("memory".chars());
        safe.push_str(if is_ours { "&lt;" } else { "<" });
        safe.push_str(piece);
    }
    safe
}
