//! English tense cues.

use crate::dates::cursor::Cursor;
use crate::dates::expr::Tense;
use crate::dates::tokens::Token;

/// What the word before a date implies, whatever the verb: "since May", "booked for May".
pub fn tense_of_preposition(start: Cursor) -> Option<Tense> {
    match (start.token(-2).text, start.previous().text) {
        // A possessive: "at my gran's on Sunday".
        ("s", "in" | "on") if start.token(-5).is("at|to") || start.token(-6).is("at|to") => None,
        (_, "since") | ("back", "in") => Some(Tense::Past),
        (_, "due")
        | ("due", "on" | "in" | "by")
        | ("scheduled" | "rescheduled" | "planned" | "booked" | "set" | "slated", "for")
        | ("moved" | "rescheduled" | "postponed" | "pushed", "to") => Some(Tense::Future),
        ("is" | "are" | "s" | "starts" | "begins" | "ends" | "expires", "in" | "on")
        | (_, "starts" | "begins" | "ends" | "expires") => Some(Tense::Future),
        _ => None,
    }
}

/// Whether the word at offset `at` is a verb in the present tense.
pub fn is_present(c: Cursor, at: isize) -> bool {
    let (subject, before, word) = (c.token(at - 2), c.token(at - 1), c.token(at));
    let is_verb = word
        .is("is|are|am|isn|aren|starts|starting|begins|ends|expires|lasts|leaves|arrives")
        || (word.is("have|has") && !c.token(at + 1).is("to"))
        || (word.is("start|begin|go|leave|fly|move|turn") && before.is("i|we|they|and"));
    // "We saw Oslo, which is lovely, in June."
    (is_verb && !before.is("which|who"))
        || (before.is("'") && word.is("m|re"))
        || (before.is("'") && word.is("s") && subject.is("it|that|he|she|there|here"))
}

/// Whether the participle at offset `at` is a present state, not a past tense: "the shop's closed",
/// "bins are only emptied", "closed Sunday".
pub fn is_state(c: Cursor, at: isize) -> bool {
    let is_adverb = |token: &&Token| {
        token.is("not|t|'|also|all|always|only|still|now|never|often") || token.text.ends_with("ly")
    };
    let Some(before) = (1..=4).map(|back| c.token(at - back)).find(|it| !is_adverb(it)) else {
        return false;
    };
    // As on a sign or in a note, unlike "we closed Friday" and "the sale closed on Friday".
    let is_clipped = || {
        let is_before_day = super::weekday(c.token(at + 1).text).is_some();
        let has_subject = before.is("i|we|they|he|she|it|was|were|had|wasn|weren|stayed|remained");
        (is_before_day && !has_subject) || (!before.is_word() && c.token(at + 1).is("on|in"))
    };
    before.is("is|are|am|m|re|isn|aren|gets|stays|remains")
        || (c.token(at).is("closed") && (before.is("s") || is_clipped()))
}

/// Whether the tense cue at offset `at` suits a standing arrangement as well as one occasion:
/// "I can't do", "I've been going", "it's held".
pub fn may_be_standing(c: Cursor, at: isize) -> bool {
    let (before, word) = (c.token(at - 1), c.token(at));
    word.is("can|should|need|want|next|been|switched|要")
        || (word.is("started|began") && c.token(at + 1).text.ends_with("ing"))
        || (before.is("been") && word.text.ends_with("ing"))
        || (before.is("s|is|are") && !word.is("going|gonna|planning|hoping"))
        || (before.is("ve|have|has") && !is_arranging(word.text))
}

/// Whether `word` joins two clauses, which need not share a tense.
pub fn starts_clause(word: &Token) -> bool {
    word.is(
        "provided|providing|assuming|if|unless|because|cause|cos|although|though|but|so|whereas\
         |which|who|whose|since|as|than",
    )
}

/// Whether the word at offset `at` tells of a past intention, which may be still to come: "I decided
/// to move", "she said she would come".
pub fn is_intention(c: Cursor, at: isize) -> bool {
    let (before, word, after) = (c.token(at - 1), c.token(at), c.token(at + 1));
    let intends = word
        .is("decided|agreed|promised|offered|wanted|needed|intended|asked|applied|hoped|requested");
    (intends && after.is("to|for"))
        || (word.is("said|told|thought") && (2..=4).any(|ahead| c.token(at + ahead).is("would|d")))
        || (word.is("thinking|considering") && before.is("was|were|been"))
}

/// Whether a date is when something was arranged, and not when it takes place. No object comes
/// between it and the verb: "I signed up in May", "we booked it on Monday".
pub fn is_date_of_arranging(start: Cursor) -> bool {
    let verb = start.token(-2);
    start.previous().is("in|on")
        && (verb.is("up|it|them") || (is_arranging(verb.text) && !is_passive(start.token(-3))))
}

fn is_arranging(word: &str) -> bool {
    matches!(
        word,
        "booked"
            | "registered"
            | "scheduled"
            | "planned"
            | "invited"
            | "reserved"
            | "arranged"
            | "enrolled"
            | "rescheduled"
            | "preordered"
            | "rsvped"
    )
}

/// The tense that `word` indicates, if any.
pub fn tense_cue(before: &Token, word: &Token, after: &Token) -> Option<Tense> {
    match word.text {
        "will" | "ll" | "shall" | "gonna" | "wanna" | "plan" | "plans" | "planning" | "hope"
        | "hoping" | "upcoming" | "tomorrow" | "next" | "let" | "lets" | "please" | "should" => {
            Some(Tense::Future)
        }
        "going" | "want" | "need" | "forward" | "aim" | "aiming" if after.text == "to" => {
            Some(Tense::Future)
        }
        "won" | "can" if after.text == "'" => Some(Tense::Future),
        "signed" | "lined" if after.text == "up" => Some(Tense::Arranged),
        "tickets" | "flights" | "reservation" | "reservations" if after.is("for|to") => {
            Some(Tense::Arranged)
        }
        "ticket" | "invitation" | "invite" if after.text == "to" => Some(Tense::Arranged),
        // "We had planned a trip" is about the past.
        text if is_arranging(text) && before.is("had|originally") => Some(Tense::Past),
        text if is_arranging(text) => Some(Tense::Arranged),
        // "I've got an exam" is the present.
        "got" if before.is("ve|have|s|has") => None,
        "was" | "were" | "wasn" | "weren" | "had" | "hadn" | "haven" | "hasn" | "did" | "didn"
        | "been" | "went" | "came" | "got" | "saw" | "seen" | "met" | "took" | "made" | "gave"
        | "bought" | "sold" | "left" | "ran" | "won" | "lost" | "found" | "began" | "spent"
        | "ate" | "drove" | "flew" | "wrote" | "sent" | "paid" | "felt" | "broke" | "fell"
        | "born" | "said" | "told" | "spoke" | "heard" | "built" | "became" | "threw" | "held"
        | "caught" | "taught" | "brought" | "slept" | "swam" | "sang" | "rode" | "ago"
        | "yesterday" | "last" => (!is_passive(before)).then_some(Tense::Past),
        // These only look like past tenses. Moods and expectations are mostly about the future.
        "excited" | "worried" | "stressed" | "scared" | "tired" | "interested" | "concerned"
        | "thrilled" | "stoked" | "pumped" | "supposed" | "expected" | "based" | "hundred"
        | "prepared" | "detailed" => None,
        text if text.len() > 4 && text.ends_with("ed") && !text.ends_with("eed") => {
            let adjective = before.is("a|an|the|my|your|more|very|so");
            (!adjective && !is_passive(before)).then_some(Tense::Past)
        }
        _ => None,
    }
}

/// Whether a participle after `word` is passive, not a past tense: "is closed", "getting married".
fn is_passive(word: &Token) -> bool {
    word.is("be|is|are|am|m|re|being|get|getting|stay|to")
}
