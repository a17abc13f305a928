//! From a message to the clauses that may last, each made to stand alone.

use std::ops::Range;

use super::clause::{Clause, Mention};
use super::frames::{Context, standing_request};
use super::marks::Time;
use super::script::{fold, length};
use super::sheet::{DOUBTFUL, NEVER, Sheet};
use super::split::{Piece, clauses};
use super::topic::of_taste;
use super::words::words;
use super::{mood, numbers};
use crate::Topic;

/// A clause that may state a lasting fact.
pub struct CandidateClause {
    /// The speaker's words, rewritten to make sense without their context.
    pub text: String,
    /// Its byte range in the message. Candidates are in order and never overlap.
    pub span: Range<usize>,
    /// The log-odds that it is a lasting fact.
    pub odds: f32,
}

/// Below these odds, a clause is not continued by the next.
const HOPELESS: f32 = -1.0;

/// What a short message gains by doing nothing but state something.
const NOTE: f32 = 1.0;

pub fn candidates(message: &str, speaker: &str) -> Vec<CandidateClause> {
    let text = fold(message);
    if mood::is_joke(&text) {
        return Vec::new();
    }
    let speaker = fold(speaker);
    let pieces = clauses(&text, &speaker);
    let is_note = pieces.len() <= 2 && !text.contains(['你', '？', '?']);
    let mut writer = Writer { message, is_note, ..Writer::default() };
    let (mut is_aside, mut is_code) = (false, false);
    for piece in &pieces {
        let words = &text[piece.span.clone()];
        if mood::opens_fiction(words) {
            // "我住在巴黎，英语怎么说" is about the words before it.
            if words!("怎么说 这句 上面 以上").is_in(words) || words.starts_with("翻译成")
            {
                writer.candidates.clear();
            }
            break;
        }
        if piece.has_colon && mood::introduces_quotation(words) {
            break;
        }
        // The clauses before "问…" or "求…" set an exercise.
        if words!("问 求 试问 试求").starts(words) && words!("多少 多远 多大 多久 几").is_in(words)
        {
            writer.candidates.clear();
        }
        is_code ^= words.matches("```").count() % 2 == 1;
        is_aside |= mood::opens_aside(words);
        if is_aside || is_code || words.len() > super::split::LONGEST {
            writer.is_open = false;
        } else {
            writer.read(piece, words, &speaker);
        }
        if piece.ends_sentence {
            is_aside = false;
            writer.context.end_sentence();
            writer.subject = "";
        }
    }
    let mut candidates = writer.candidates;
    candidates.retain(|candidate| candidate.odds > 0.0);
    for candidate in &mut candidates {
        candidate
            .text
            .extend(message[candidate.span.end..].chars().next().filter(|c| "。！".contains(*c)));
    }
    candidates
}

#[derive(Default)]
struct Writer<'a> {
    message: &'a str,
    is_note: bool,
    context: Context,
    candidates: Vec<CandidateClause>,
    /// Whether the last candidate ends at the clause before this one.
    is_open: bool,
    /// The words that a clause with no subject starts with.
    subject: &'a str,
    /// The words for 他 or 她.
    other: String,
}

impl<'a> Writer<'a> {
    fn read(&mut self, piece: &Piece, words: &str, speaker: &str) {
        let clause = Clause::new(words, speaker);
        let span = piece.span.end - clause.text.len()..piece.span.end;
        if clause.text.is_empty() {
            return;
        }
        let is_question = mood::is_question(clause.text, piece.has_question_mark);
        if let Some(sheet) = standing_request(&clause).filter(|_| !is_question) {
            return self.push(self.message[span.clone()].to_owned(), span, sheet.odds);
        }
        if is_question || mood::is_address(clause.text) {
            self.is_open = false;
            return;
        }
        let is_awaited = self.context.awaited.is_some();
        let follows_taste = self.candidates.last().is_some_and(|last| last.text.contains("喜欢"));
        let has_antecedent = self.context.other.is_some();
        let is_about_other = !self.context.subject.is_speaker();
        let sheet = self.context.read(&clause);
        let is_kept = sheet.odds > 0.0;
        let follows =
            clause.mention != Mention::Stated || (is_awaited || sheet.leans_back) && is_kept;
        let completes = (is_kept
            || sheet.odds > NEVER
                && sheet.leans_back
                && !sheet.object.is_empty()
                && sheet.marks.is_done)
            && (sheet.leans_back || is_awaited)
            || is_detail(&clause, &sheet, follows_taste);
        if self.is_open && follows && completes && self.extend(span.end, sheet.odds) {
            return;
        }
        if clause.mention == Mention::Dropped && clause.text.starts_with('叫') && !is_about_other {
            return self.is_open = false;
        }
        let own = &self.message[span.clone()];
        let at = clause.subject_words.as_ptr().addr().saturating_sub(clause.text.as_ptr().addr());
        let subject = own.get(at..at + clause.subject_words.len()).unwrap_or_default();
        let mut odds = sheet.odds;
        // Deep in a message, a missing subject is less surely the speaker.
        if clause.mention == Mention::Dropped
            && self.subject.is_empty()
            && !is_about_other
            && !sheet.is_about_thing
            && span.start > 60
        {
            odds -= 1.0;
        }
        let text = match clause.mention {
            Mention::Stated => {
                self.subject = if clause.subject.is_speaker() && !subject.contains('把') {
                    subject
                } else {
                    ""
                };
                if self.is_note
                    && odds == DOUBTFUL
                    && length(&clause.predicate) > 2
                    && !clause.predicate.starts_with('会')
                    && sheet.marks.time != Time::Brief
                {
                    odds += NOTE;
                }
                own.to_owned()
            }
            Mention::Pronoun if has_antecedent => own.replacen(subject, &self.other, 1),
            Mention::Dropped if is_about_other => format!("{}{own}", self.other),
            Mention::Dropped if !sheet.is_about_thing && !sheet.leans_back => {
                format!("{}{own}", self.subject)
            }
            Mention::Dropped if !sheet.leans_back || sheet.object.is_empty() => own.to_owned(),
            _ => return self.is_open = false,
        };
        if let Some(other) = &sheet.introduced {
            let relation = other.relation.unwrap_or_default();
            let of = if other.is_pet() { "的" } else { "" };
            self.other = format!(
                "我{of}{}{relation}{}",
                other.qualifier,
                other
                    .name
                    .as_deref()
                    .filter(|name| super::lexicon::people::is_name(name))
                    .unwrap_or_default()
            );
        } else if clause.mention == Mention::Stated && !clause.subject.is_speaker() {
            self.other = subject.to_owned();
        }
        self.push(text, span, odds);
    }

    fn push(&mut self, text: String, span: Range<usize>, odds: f32) {
        self.is_open = odds > HOPELESS;
        if self.is_open {
            self.candidates.push(CandidateClause { text, span, odds });
        }
    }

    /// Extends the last candidate to `end`, unless that makes it too long to be a fact.
    fn extend(&mut self, end: usize, odds: f32) -> bool {
        let Some(last) = self.candidates.last_mut().filter(|last| end - last.span.start < 400)
        else {
            return false;
        };
        last.text.push_str(&self.message[last.span.end..end]);
        (last.span.end, last.odds) = (end, last.odds.max(odds));
        true
    }
}

/// Whether a clause only adds a name, an example or a length of time to the one before it.
fn is_detail(clause: &Clause, sheet: &Sheet, follows_taste: bool) -> bool {
    let adds = words!("叫 名叫 名字叫 名字是 取名 尤其 特别是 比如 包括 例如 还有 以及 旧 原来的 之前的 一只叫 一个叫").starts(clause.text);
    let is_duration = !clause.predicate.is_empty()
        && length(numbers::without_duration(&clause.predicate)) <= 1
        && length(&clause.predicate) > 1;
    let is_item = clause.mention == Mention::Dropped
        && sheet.odds < 0.0
        && (clause.text.contains('、')
            || follows_taste
                && length(clause.text) <= 4
                && of_taste(clause.text) == Topic::Interests
                && !clause.marks.is_done);
    adds || is_duration || is_item
}
