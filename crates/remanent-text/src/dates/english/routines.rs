//! English wording that makes a day a routine.

use super::{starts_clause, words};
use crate::dates::cursor::Cursor;
use crate::dates::expr::Expr;
use crate::dates::tense;
use crate::dates::tokens::Token;

/// The most tokens between a word such as "usually" and the day that it makes habitual.
const MAX_FROM_DAY: isize = 9;

/// Whether the words around a mention make it habitual: "every Monday", "Sunday mornings".
pub fn is_habit(start: Cursor, end: Cursor) -> bool {
    start.previous().is("every|each|per|any|typical")
        || (start.token(-2).is("every") && start.previous().is("other|single|second"))
        || end.sees("mornings|afternoons|evenings|nights|every|each|of every|of each")
}

/// Whether a mention's clause describes a habit: "I usually swim on Friday".
pub fn is_usual(start: Cursor, end: Cursor) -> bool {
    let has_adverb = clause_before(start).any(|back| {
        start.token(-back).is("usually|normally|typically|generally|regularly|often|always")
            && !start.token(-back - 1).is("as|than|the|a")
    });
    has_adverb && tense::near(start, end).is_none()
}

/// Whether a mention's clause says how often, in any tense: "we used to go", "twice a week".
pub fn has_frequency(start: Cursor, end: Cursor) -> bool {
    let is_frequency = |c: Cursor, at: isize| {
        let (before, word, after) = (c.token(at - 1), c.token(at), c.token(at + 1));
        (word.is("usually|normally|typically|generally|regularly|often|always|sometimes")
            && !before.is("as|than|the|a"))
            || word.is("nowadays")
            || (word.is("used|tend|tends") && after.is("to"))
            || (word.is("once|twice|times|days|nights")
                && after.is("a|per")
                && c.token(at + 2).is("week"))
            || (word.is("every|each|most|other|alternate") && after.is("week|weeks"))
            || (word.is("for") && after.is("years"))
            || (before.is("as") && word.is("a") && after.is("rule"))
            || (word.is("these") && after.is("days"))
            || (before.is("from") && word.is("now") && after.is("on"))
    };
    clause_before(start).any(|back| is_frequency(start, -back))
        || clause_after(end).any(|ahead| is_frequency(end, ahead))
}

/// Whether a weekday's name is listed with another: "Mon, Wed and Fri", "Tue at 6 and Thu at 7".
pub fn is_beside_weekday(start: Cursor, end: Cursor) -> bool {
    let is_filler = |token: &&Token| {
        token.is_number()
            || token.is(",|and|or|&|/|+|:|-|on|at|am|pm|morning|afternoon|evening|night")
    };
    let before = (1..=MAX_FROM_DAY).map(|back| start.token(-back)).find(|it| !is_filler(it));
    let after = (0..MAX_FROM_DAY).map(|ahead| end.token(ahead)).find(|it| !is_filler(it));
    before.into_iter().chain(after).any(|token| words::weekday(token.text).is_some())
}

/// Whether even one weekday is likely to mean every week, if no tense says otherwise: "I teach on
/// Friday", "closed Sunday", "Monday is leg day".
pub fn is_worded_as_routine(start: Cursor, end: Cursor) -> bool {
    let leads = clause_before(start).any(|back| {
        let [subject, word, after] = [-1, 0, 1].map(|offset| start.token(offset - back));
        is_habitual_verb(start, -back)
            || word.is("closed|shut|weekly|never")
            || (word.is("are") && (back == 1 || (back == 2 && after.is("on"))))
            || (subject.is("is|are|s|re") && word.is("open"))
            || (subject.is("bin|bins|trash|rubbish|garbage|recycling")
                && word.is("go|goes|is|are|get|gets|day|pickup|collection"))
            || (word.is("day|night") && after.is("is"))
            || (word.is("day") && after.is("off") && subject.is("my|his|her|our|their"))
    });
    let names_the_day = end.sees("is|'s|=")
        && (1..=4).any(|ahead| end.token(ahead).is("day|night"))
        && !(1..=4).any(|ahead| end.token(ahead).is("the|last|first|big"));
    leads || names_the_day || end.sees("is for")
}

/// Whether the word at offset `at` is a verb in the simple present, which tells of a habit unless it
/// is one of the few that can tell of a plan ("we fly on Friday") or of an opinion.
fn is_habitual_verb(c: Cursor, at: isize) -> bool {
    let word = c.token(at);
    let is_modifier = |token: &Token| token.is("only|also|just|still|all|both|don|doesn|'|t");
    let subject = (1..=4).map(|back| c.token(at - back)).find(|token| !is_modifier(token));
    let stem = match subject {
        _ if word.is("comes|goes|runs|meets|teaches|opens|closes|shuts|delivers|visits") => {
            return !c.token(at + 1).is("back|home|out|live");
        }
        // "That works on Friday" accepts a plan.
        Some(subject) if word.is("works|doesn") => return !subject.is("that|it|this|which"),
        Some(subject) if subject.is("i|we|they") => Some(word.text),
        Some(subject) if subject.is("he|she") => word.text.strip_suffix('s'),
        _ => None,
    };
    let Some(text) = stem.filter(|stem| stem.len() > 1 && !is_modifier(word)) else { return false };
    let is_auxiliary = word.is("am|is|are|re|ve|ll|have|has|can|could|would|might|may|must|gotta");
    let is_other = Token { text, ..*word }.is(
        "start|begin|finish|leave|fly|flie|land|arrive|return|move|turn|graduate|retire|think|guess\
         |know|mean|reckon|believe|suppose|expect|promise|find|need|want|plan|hope|aim",
    );
    let comes_back = c.token(at + 1).is("back|home");
    word.is_word() && !(is_auxiliary || is_other || comes_back || word.text.ends_with("ly"))
}

/// Whether a mention's clause is about one occasion: "I'm away", "we're meeting".
pub fn is_one_off(start: Cursor) -> bool {
    clause_before(start).any(|back| {
        let word = start.token(-back);
        let is_progressive =
            word.text.ends_with("ing") && start.token(-back - 1).is("am|m|is|s|are|re");
        word.is("away|gone|back|trip|holiday|vacation")
            || (is_progressive && !word.is("working|teaching"))
    })
}

/// How far back each of the last few words of a mention's clause is.
fn clause_before(start: Cursor<'_>) -> impl Iterator<Item = isize> {
    (1..=MAX_FROM_DAY).take_while(move |&back| {
        let token = start.token(-back);
        let is_in_list = token.is("and|,") && words::weekday(start.token(-back - 1).text).is_some();
        is_in_list
            || (token.is("'") && token.attached)
            || (token.is_word()
                && !token.is("and|but|so|because|though|although|except|until|till"))
    })
}

/// How far ahead each of the next few words of a mention's clause is.
fn clause_after(end: Cursor<'_>) -> impl Iterator<Item = isize> {
    (0..MAX_FROM_DAY).take_while(move |&ahead| {
        let token = end.token(ahead);
        let is_in_list =
            token.is("and|,|/|&") && words::weekday(end.token(ahead + 1).text).is_some();
        is_in_list
            || token.is_number()
            || (token.is_word()
                && (!starts_clause(token) || end.token(ahead + 2).is("rule"))
                && !token.is("and|when|where|that|like|i|we|you|he|she|they"))
    })
}

/// Whether weekdays belong to a timetable: "**Monday**: squats", "open Monday to Friday".
pub fn is_timetable(expr: &Expr, start: Cursor, end: Cursor) -> bool {
    match expr {
        Expr::Range { first, last, .. } => {
            start.sees("monday|mon")
                && first.is_bare_weekday()
                && last.is_bare_weekday()
                && !start.sees("from|between")
                && tense::near(start, end).is_none()
        }
        _ => {
            let heads_row = matches!(start.previous().text, "*" | "#" | "|")
                || (start.previous().is("\n|-|.") && end.peek().is(":"));
            expr.is_bare_weekday() && heads_row
        }
    }
}
