//! How a piece begins: with a lead-in, an introduction, a question or a command.

use crate::english::lexicon::*;
use crate::english::tokens::{Token, any, starts_with};

/// Verbs that only introduce a clause: "did I mention", "remember that".
const INTRODUCERS: &str = "mean know mention remember note say tell forget add announce share \
    realize realise confirm report";

pub(super) fn is_reason(word: &Token) -> bool {
    word.is("because since as given considering")
}

/// "Oh, and by the way," and the like.
pub(super) fn lead_in_length(tokens: &[Token]) -> usize {
    let mut at = 0;
    while let Some(word) = tokens.get(at) {
        let rest = &tokens[at + 1..];
        let before_subject = rest.first().is_some_and(|next| next.is("i we my our"));
        let before_comma = rest.first().is_some_and(|next| next.has(PUNCTUATION));
        if starts_with(&tokens[at..], "since we last") && tokens.len() > at + 4 {
            at += 4;
        } else if starts_with(&tokens[at..], "by the way")
            || starts_with(&tokens[at..], "for the record")
        {
            at += 3;
        } else if word.has(FILLER | CONJUNCTION | PUNCTUATION)
            || (word.is("because since although though as given considering that anyway honestly \
                basically")
                && before_subject)
            || (word.is("especially") && rest.first().is_some_and(is_reason))
            || (before_comma
                && (word.is("no") || word.has(ADVERB))
                && !word.is("actually now recently lately nowadays"))
        {
            at += 1;
        } else {
            break;
        }
    }
    at
}

pub(super) fn introduces(words: &[Token]) -> bool {
    let last = words.iter().rev().take(3).find(|word| !word.is("you ya again"));
    words.len() <= 7
        && !words
            .iter()
            .any(|word| word.is("if imagine suppose let pretend he she they") || word.has(WH))
        && last.is_some_and(|last| {
            (last.is_verb(INTRODUCERS)
                && last.form != Form::Gerund
                && (!last.is_verb("say mean") || any(words, SPEAKER)))
                || last.is("news fact reminder update context correction mind")
                || starts_with(words, "turns out")
                || starts_with(words, "guess what")
        })
}

pub(in crate::english) fn is_question(words: &[Token]) -> bool {
    let [first, second, ..] = words else { return false };
    let is_inverted = first.has(AUXILIARY | MODAL)
        && (second.has(SPEAKER | LISTENER | PRONOUN | MINE) || second.is("the anyone"));
    (is_inverted && !first.is("been be being had"))
        || first.is("what how why")
        || (first.is("where when which who") && second.has(MODAL))
        || (first.is("any")
            && words.iter().take(4).any(|word| {
                word.is("tips ideas advice suggestions recommendations thoughts recs good")
            }))
}

pub(in crate::english) fn is_command(words: &[Token]) -> bool {
    let [first, second, ..] = words else { return false };
    first.is("please pls plz")
        || (first.form == Form::Base && second.is("me us"))
        || first.is("recommend suggest explain")
}
