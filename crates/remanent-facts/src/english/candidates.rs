//! Picks out the clauses of a message that may last, and makes each stand alone.

use std::ops::Range;

use super::claims::{self, Found};
use super::clause::{Clause, Subject};
use super::lexicon::*;
use super::odds::{self, HOPELESS};
use super::parse::{in_plain_order, is_correction};
use super::split::{Piece, is_command, is_question, pieces};
use super::tokens::{Token, any, tokens};
use super::{european, framing};
use crate::language::CandidateClause;

/// A longer sentence is pasted data. The limit also bounds the work on each.
const LONGEST_SENTENCE: usize = 1200;
const SHORT_MESSAGE: usize = 90;
const LONG_SENTENCE: usize = 110;
const LONGEST_FACT: usize = 400;

pub(crate) fn candidates(message: &str, _speaker: &str) -> Vec<CandidateClause> {
    let mut builder =
        CandidateBuilder { message, candidates: Vec::new(), is_open: false, sentences: 0 };
    'message: for stretch in framing::own_words(message) {
        let mut at = stretch.start;
        for sentence in remanent_text::sentences(&message[stretch]) {
            if sentence.len() <= LONGEST_SENTENCE && !builder.read_sentence(sentence, at) {
                break 'message;
            }
            at += sentence.len();
        }
    }
    // A greeting and a question around one statement do not make a long message. Banter does.
    let exclaims = |sentence: &str| sentence.contains('!') && !is_thanks(&tokens(sentence, 0));
    let is_banter = || !message.contains('?') && remanent_text::sentences(message).any(exclaims);
    let sentences = match message.len() {
        ..=SHORT_MESSAGE if !is_banter() => builder.sentences.min(2),
        length => builder.sentences.max(length / LONG_SENTENCE + 1),
    };
    let brevity = odds::brevity(sentences);
    builder.candidates.iter_mut().for_each(|candidate| candidate.odds += brevity);
    builder.candidates.retain(|candidate| candidate.odds > HOPELESS);
    builder.candidates
}

/// "Thanks!" and "Thank you so much!" are said to an assistant too.
fn is_thanks(sentence: &[Token]) -> bool {
    sentence.iter().all(|word| word.is("thanks thank thx ty cheers many you so very much a lot"))
}

struct CandidateBuilder<'a> {
    message: &'a str,
    candidates: Vec<CandidateClause>,
    /// Whether the last clause read ends the last candidate, which the next may continue.
    is_open: bool,
    sentences: usize,
}

impl CandidateBuilder<'_> {
    /// False if nothing from here on is to be believed.
    fn read_sentence(&mut self, sentence: &str, offset: usize) -> bool {
        let tokens = tokens(sentence, offset);
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return true };
        self.sentences += 1;
        let is_asked = self.message[last.span.end..offset + sentence.len()].contains('?');
        let whole = first.span.start..offset + sentence.trim_end().len();
        if let Some(odds) = european::odds(sentence) {
            if !is_asked {
                self.candidates.push(CandidateClause {
                    text: self.message[whole.clone()].into(),
                    span: whole,
                    odds,
                });
            }
            self.is_open = false;
            return true;
        }
        if !is_asked && claims::instruction(&tokens, &mut Found::default()) {
            self.candidates.push(CandidateClause {
                text: self.message[whole.clone()].into(),
                span: whole,
                odds: odds::CERTAIN,
            });
            self.is_open = false;
            return true;
        }
        let pieces = pieces(&tokens);
        let mut has_asked = false;
        for (number, piece) in pieces.iter().enumerate() {
            let words = &tokens[piece.words.clone()];
            if framing::suspends_belief(words, &self.message[words[0].span.start..whole.end]) {
                return false;
            }
            if words[0].is("if unless") {
                break;
            }
            let is_last = number + 1 == pieces.len();
            let asks = is_question(words) || is_command(words);
            let is_in_question =
                !piece.is_presupposed && (is_asked && is_last || has_asked && !words[0].is("i my"));
            has_asked |= asks;
            if asks || is_in_question {
                self.is_open = false;
            } else {
                let end = words[words.len() - 1].span.end;
                let is_end = piece.words.end == tokens.len() && !is_asked;
                // "Sorry, typo:" is kept, since it says that the fact replaces another.
                let corrects = number <= 2
                    && is_correction(&tokens[..piece.words.start])
                    && self.candidates.last().is_none_or(|last| last.span.end <= whole.start);
                let start = if corrects && piece.subject.is_none() {
                    whole.start
                } else {
                    words[0].span.start
                };
                let span = start..if is_end { whole.end } else { self.closed(end) };
                self.read_piece(&tokens, piece, span, number == 0);
            }
        }
        true
    }

    /// `end`, moved past any closing quotation mark or unit sign.
    fn closed(&self, end: usize) -> usize {
        let rest = &self.message[end..];
        // The comma of 'Sleep,' is inside the quotation marks.
        let rest = rest
            .strip_prefix(',')
            .filter(|after| after.starts_with(['"', '”', '\'', '’']))
            .unwrap_or(rest);
        self.message.len() - rest.trim_start_matches(['"', '”', '%', '\'', '’', '€', '°']).len()
    }

    fn read_piece(&mut self, tokens: &[Token], piece: &Piece, span: Range<usize>, is_first: bool) {
        let subject = &tokens[piece.subject.clone().unwrap_or_default()];
        let words = in_plain_order(&[subject, &tokens[piece.words.clone()]].concat());
        let was_open = std::mem::take(&mut self.is_open);
        let Some(clause) = Clause::read(&words) else { return };
        if was_open && odds::completes(&clause, is_first) && self.extend(span.end, &clause) {
            return;
        }
        // "Going for hikes" and "Looks great" are remarks, unless they open the message.
        let is_note = clause.main.is_some_and(|verb| {
            verb.form == Form::Third || verb.form == Form::Gerund && std::ptr::eq(verb, &words[0])
        });
        if clause.subject == Subject::Dropped
            && is_note
            && (self.sentences > 1 || !is_first || self.message.len() > SHORT_MESSAGE)
            && !(was_open && piece.subject.is_some())
        {
            return;
        }
        let is_one_of_many = self.message.len() > SHORT_MESSAGE;
        let odds =
            odds::odds(&clause) - if is_one_of_many { odds::dependence(&clause) } else { 0.0 };
        if odds <= HOPELESS - odds::brevity(1) || span.len() > LONGEST_FACT {
            return;
        }
        let mut text = String::new();
        if let [first, .., last] | [first @ last] = subject {
            text = format!("{} ", &self.message[first.span.start..last.span.end]);
        }
        text += &self.message[span.clone()];
        self.candidates.push(CandidateClause { text: finished(text, self.message), span, odds });
        self.is_open = true;
    }

    /// Appends a dependent clause to the last candidate: "I got a cat and her name is Mo".
    fn extend(&mut self, end: usize, clause: &Clause) -> bool {
        let Some(last) =
            self.candidates.last_mut().filter(|last| end - last.span.start <= LONGEST_FACT)
        else {
            return false;
        };
        if !self.message[..last.span.end].ends_with('.') && last.text.ends_with('.') {
            last.text.pop();
        }
        last.text += &self.message[last.span.end..end];
        last.text = finished(std::mem::take(&mut last.text), self.message);
        last.span.end = end;
        if clause.subject != Subject::Pronoun || any(clause.rest, NAME | NUMBER) {
            last.odds = last.odds.max(odds::odds(clause)) + 0.5;
        }
        self.is_open = true;
        true
    }
}

/// Gives a clause a capital and a full stop, unless the speaker uses none.
fn finished(mut text: String, message: &str) -> String {
    if message.starts_with(char::is_uppercase) && text.starts_with(|c: char| c.is_ascii_lowercase())
    {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(char::is_alphanumeric)
        && text.starts_with(char::is_uppercase)
        && !message.ends_with(&text)
    {
        text.push('.');
    }
    text
}
