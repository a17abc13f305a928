//! Finds facts with no model: only clauses that match a pattern, in a message with no sign of doubt.

use super::patterns::{clauses, read, tokens};
use super::words::{finished, has_word, is_among};
use crate::Statement;

/// A longer clause is more than its pattern understands.
const LONGEST_CLAUSE: usize = 200;
/// After one of these, the message may be made up, or someone else's text.
const DOUBTS: &str = "if pretend imagine suppose hypothetically roleplay translate proofread \
    rewrite rephrase draft tidy story dream dreamt wrote says said kidding";
/// A clause with one of these needs its context, or is about the moment.
const UNCLEAR: &str = "you your it this that these those them him there here today tonight \
    question idea problem bit little lot feeling when would";

pub(crate) fn statements(message: &str) -> Vec<Statement> {
    let mut found = Vec::new();
    for clause in clauses(message) {
        let said = &message[clause.clone()];
        if has_word(said, DOUBTS) {
            break;
        }
        if said.len() > LONGEST_CLAUSE
            || said.contains('?')
            || has_word(&said.replace("these days", ""), UNCLEAR)
        {
            continue;
        }
        let words = tokens(message, clause.clone());
        let is_habit = matches!(&words[..], [i, often, _, _, ..] if i.text == "i" && is_among(&often.text, "usually always"));
        let is_instruction = words.len() > 2 && is_among(&words[0].text, "always never");
        // With no subject, only a note is certain: "Prefers aisle seats".
        let is_note = words.first().is_some_and(|verb| {
            is_among(&verb.text, "prefers likes loves hates lives works speaks")
        });
        if is_instruction
            || numbered_subject(said).is_some()
            || is_habit
            || read(message, &words, "").is_some_and(|it| it.is_first_person || is_note)
        {
            found.push(Statement::new(finished(said.into(), message), clause));
        }
    }
    found
}

/// "Locker 4" in "Locker 4 has the spare cables".
pub(crate) fn numbered_subject(clause: &str) -> Option<[String; 2]> {
    match &tokens(clause, 0..clause.len())[..] {
        [noun, number, verb, _, ..]
            if number.text.starts_with(char::is_numeric)
                && is_among(&verb.text, "has holds contains") =>
        {
            Some([noun, number].map(|word| word.text.clone()))
        }
        _ => None,
    }
}
