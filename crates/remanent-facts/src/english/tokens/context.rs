//! Decides between a word's readings by its neighbours.

use super::{Token, any};
use crate::english::lexicon::*;

/// Decides between a word's readings by its neighbours.
pub(super) fn settle(tokens: &mut [Token], at: usize) {
    let (before, rest) = tokens.split_at_mut(at);
    let Some((token, after)) = rest.split_first_mut() else { return };
    let follows = |words| before.last().is_some_and(|previous| previous.is(words));
    let follows_tag = |tags| before.last().is_some_and(|previous| previous.has(tags));
    let precedes = |tags| after.first().is_some_and(|next| next.has(tags));
    let is_mid_name = at > 0 && token.is_capital;
    let mut word = None;
    match &*token.word {
        "'s" => {
            let next = after.iter().find(|next| !next.has(ADVERB));
            if next.is_some_and(|next| next.is("been got gotten")) {
                word = Some("has");
            } else if follows_tag(PRONOUN | WH | ADVERB) || is_predicate(before, after) {
                word = Some("is");
            }
        }
        "its" if at == 0 || precedes(FUNCTION | NUMBER | TIME) => word = Some("it"),
        "may" if precedes(NUMBER) || is_mid_name || follows_tag(PREPOSITION | NUMBER) => {
            token.tags = TIME | DATE;
        }
        "may" => token.tags = MODAL,
        "will" if is_mid_name => token.tags = NAME,
        "us" if is_mid_name => token.tags = NAME | REGION,
        "am" if follows_tag(NUMBER) => {
            (token.tags, token.verb, token.form) = (TIME | DATE, "", Form::NotVerb)
        }
        "like" if follows_tag(SPEAKER | NEGATION | ADVERB | MODAL) || follows("do") || at == 0 => {
            token.tags = FRAME;
        }
        "third" | "fourth" | "fifth" | "sixth" | "seventh" | "eighth" | "ninth" | "tenth"
        | "first" | "second"
            if after.first().is_some_and(|next| next.is("grade floor")) =>
        {
            token.tags = NUMBER
        }
        "back" if at == 0 && after.first().is_some_and(|next| next.form == Form::Gerund) => {
            token.tags = ADVERB
        }
        "back" if follows("my bad lower") || precedes(AILMENT | GENERIC) => token.tags = AILMENT,
        "so" if follows_tag(AUXILIARY)
            || precedes(ADJECTIVE)
            || after.first().is_some_and(|next| next.is("much many")) =>
        {
            token.tags = ADVERB;
        }
        "no" if after.first().is_some_and(|next| next.is("longer")) => token.tags = NEGATION,
        "longer" | "more" if follows("any") || follows("no") && token.is("longer") => {
            word = Some("anymore")
        }
        "kind" | "sort" if follows_tag(SPEAKER | AUXILIARY) => token.tags = ADVERB,
        "of" if follows_tag(ADVERB) && follows("kind sort") => token.tags = ADVERB,
        _ => {}
    }
    if let Some(word) = word {
        *token = Token::new(word, token.span.clone());
    }
    if token.has(NUMBER) && follows("a an my") && after.first().is_some_and(Token::is_content) {
        // "a 2014 Mazda", "my 40th birthday".
        token.tags = NUMBER;
    } else if token.has(TIME) && !token.has(NUMBER) {
        // "morning person" and "night shift" name no time.
        let is_modifier = after.first().is_some_and(|next| {
            next.is_content()
                && !next.has(TIME | NUMBER)
                && next.is("person owl shift shifts job house school bird")
        });
        if is_modifier {
            token.tags &= !(TIME | DATE);
            return;
        }
        let is_counted = !follows("last next this every each a an");
        let is_part = |word: &&mut Token| {
            (word.has(NUMBER) && is_counted)
                || word.is("last next this these every each a an few couple other past the all")
        };
        before.iter_mut().rev().take(3).take_while(is_part).for_each(|word| word.tags |= TIME);
    } else if token.has(NUMBER) && follows_tag(DATE) {
        token.tags |= TIME | DATE;
    }
}

/// Whether what follows "'s" makes it "is": "my name's Ola", "my son's a chef".
fn is_predicate(before: &[Token], after: &[Token]) -> bool {
    let Some(next) = after.first() else { return false };
    let has_verb = || after.iter().any(|token| token.has(AUXILIARY));
    next.has(DETERMINER | PREPOSITION | NEGATION | ADVERB | MINE | WH)
        || next.is("called named")
        || (before.len() <= 4
            && !any(before, SPEAKER | AUXILIARY)
            && !has_verb()
            && (next.has(NUMBER | DATE | NAME)
                || after.len() == 1
                || before.last().is_some_and(|owner| owner.has(SLOT))
                || matches!(next.form, Form::Gerund | Form::Past | Form::Participle)))
}
