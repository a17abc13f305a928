//! Decides whether a word is its label's value.
//!
//! The more firmly a word is tied to the label, the less it needs to look like a credential.

use std::ops::Range;

use super::labels::{Kind, Label, is_label};
use super::words::{Word, next_word, words};
use super::{is_among, shapes};
use crate::term;

const SHORTEST_SEED: usize = 12;
const COMPOUNDS: &str = "manager field generator recovery policy hint box prompt protection rules";
const UNITS: &str = "characters chars digits bits bytes times days years iterations rounds";
const CHINESE_UNITS: &str = "位个次年月天秒元块人条种";
/// What is said of a password, and what code has in its place. Most such words are known by suffix.
const PREDICATES: &str = "wrong right correct incorrect weak strong long short same different \
    safe unsafe secure insecure good bad fine ok okay easy hard simple complex empty blank valid \
    invalid old new gone lost stolen known unknown set unset sent kept written hidden shown given \
    taken broken forgotten chosen reset private something nothing anything everything whatever \
    one none null nil undefined true false yes str string text char bytes int bool boolean number \
    varchar value data input user unique random enough never always only still more less much \
    better stronger weaker longer shorter safer somewhere inside below above under behind down \
    out all like about due case plain plaintext clear ready obsolete mine ours hers theirs will \
    isn't wasn't won't can't don't doesn't what's where's that's must may after before until \
    awesome great cool dead tough tricky silly dumb stupid lame terrible crap fake real easier \
    harder lengthy lowercase uppercase default hash use enter type yet again left";
const PREDICATE_ENDINGS: &str = "ed ing ble ive ous ful less ant ent ary ory ial cal nal ric";

/// How a word is tied to the label.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tie {
    /// `password=X` or `--password X`.
    Set,
    /// `password: X` or `password = X`, which is also how code passes one on.
    Assigned,
    /// "The password for the router is X".
    Stated,
    /// "password X".
    Adjacent,
    /// "I forgot my password. Try X".
    Near,
}

pub(super) fn value(
    text: &str,
    label: &Label,
    word: &Word<'_>,
    tie: Tie,
    lead: &str,
) -> Option<Range<usize>> {
    let (value, is_tied) = (word.text, tie != Tie::Near);
    if label.kind == Kind::SeedPhrase {
        return seed(text, word);
    }
    let is_literal = word.is_quoted && !word.gap.ends_with(['(', '[']) && is_tied;
    if is_something_else(text, label, word, tie, is_literal) {
        return None;
    }
    let is_key = shapes::is_random(value) && (is_tied || !shapes::is_hexadecimal(value));
    let is_mixed = shapes::has_letter_and_digit(value) && !value.contains(' ');
    let is_value = match label.kind {
        Kind::CardCode => {
            is_tied && matches!(value.len(), 3 | 4) && value.bytes().all(|it| it.is_ascii_digit())
        }
        Kind::MaybeKey | Kind::SeedPhrase => {
            let between = text.get(label.range.end..word.range.start).unwrap_or_default();
            let scheme = between.trim_matches(['"', ':', ' ']);
            is_key || (is_among(scheme, "basic") && shapes::is_unlike_a_word(value))
        }
        Kind::Login => {
            // Alone it is a user's name. A password follows that: "ana / X", "ana:X".
            let (name, password) = value.split_once([':', '/']).unwrap_or(("", value));
            let is_pair = word.gap == " / " || (is_tied && !name.is_empty());
            let is_value = is_pair && is_strong(password) && shapes::has_letter_and_digit(password);
            return is_value.then(|| word.range.end - password.len()..word.range.end);
        }
        Kind::Key | Kind::MaybePassword
            if tie == Tie::Set && value.chars().all(char::is_alphabetic) =>
        {
            return plain_words(text, word, tie, lead);
        }
        Kind::Key => {
            let is_set = matches!(tie, Tie::Set | Tie::Assigned | Tie::Stated);
            let is_long = value.len() >= if is_mixed { 8 } else { 20 };
            is_key
                || (is_set
                    && is_long
                    && !value.contains(['/', '.', ' '])
                    && (is_mixed || !value.contains(['_', '-'])))
        }
        // Not "the season pass is PS5-only", or "the secret is Type00 flour".
        Kind::MaybePassword if tie == Tie::Stated && !is_key => {
            let next = next_word(text, word.range.end);
            let describes = next.is_some_and(|next| !is_predicate(next.text));
            is_mixed && value.len() >= 6 && (word.is_quoted || !(value.contains('-') || describes))
        }
        Kind::MaybePassword => {
            is_key
                || (is_tied && is_mixed && value.len() >= if tie == Tie::Adjacent { 8 } else { 6 })
        }
        Kind::Password if is_key => true,
        Kind::Password if !is_tied => is_mixed && is_strong(value),
        Kind::Password if word.is_quoted => {
            // With spaces it may be a message about a password.
            let is_message = value.contains(' ') && tie != Tie::Stated && is_prose(value);
            let is_word = tie == Tie::Adjacent && is_predicate(value);
            is_literal && value.len() >= 3 && !is_message && !is_word
        }
        Kind::Password if shapes::is_unlike_a_word(value) => {
            let is_variable = tie != Tie::Stated && is_variable(word);
            value.len() >= 4 && !is_quantity(word) && !is_variable
        }
        Kind::Password => return plain_words(text, word, tie, lead),
    };
    is_value.then(|| word.whole())
}

/// Returns true for a placeholder, code, a standard's name, a date, a price or a serial number.
fn is_something_else(
    text: &str,
    label: &Label,
    word: &Word<'_>,
    tie: Tie,
    is_literal: bool,
) -> bool {
    let (value, is_assigned) = (word.text, matches!(tie, Tie::Set | Tie::Assigned));
    let is_password = label.kind == Kind::Password
        || text[label.range.clone()].to_ascii_lowercase().ends_with("passwords");
    // People choose passwords that look like anything, so their saying so overrules a likeness.
    let is_declared = is_password && (is_assigned || tie == Tie::Stated);
    if shapes::is_placeholder(value) && !(is_declared && could_be_chosen(word, tie)) {
        return true;
    }
    let is_code = (tie != Tie::Stated && label.kind != Kind::Login)
        && (shapes::is_reference(value) || (shapes::is_address(value) && !is_declared));
    let is_path = word.gap.ends_with(" /") && !shapes::is_random(value);
    // "Windows2024", but not "WPA2", "AES-256", "1Password" or "base64 encoded".
    let is_chosen = || {
        let next = next_word(text, word.range.end);
        value.len() >= 6
            && value.starts_with(char::is_alphabetic)
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !next.is_some_and(|next| next.text.ends_with("ed"))
    };
    let is_technical = shapes::is_technical(value) && !(is_declared && is_chosen());
    let may_be_serial = tie == Tie::Near || (label.kind == Kind::MaybePassword && !is_password);
    let is_serial = may_be_serial && tie != Tie::Set && shapes::is_serial_number(value);
    let is_everyday = is_serial || (!is_assigned && shapes::is_date_or_price(value));
    !is_literal && (is_code || is_path || is_technical || is_everyday)
}

/// Returns true for what only starts like a placeholder: `<3Puppies99`, `yourmom69`, `$unshine`.
fn could_be_chosen(word: &Word<'_>, tie: Tie) -> bool {
    let is_closed = word.text.contains(['>', ']', '}']) || word.after.starts_with(['}', ')']);
    let is_small = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_word = tie == Tie::Stated && word.text.strip_prefix('$').is_some_and(is_small);
    (shapes::has_letter_and_digit(word.text) && !is_closed && !word.text.contains(['_', '/', '.']))
        || (is_word && word.text.len() > 4 && !is_label(&word.text[1..]))
}

/// Returns true if it would be taken for a password even some way from its label.
fn is_strong(value: &str) -> bool {
    let letters = value.chars().filter(|c| c.is_alphabetic()).count();
    value.len() >= 7
        && letters >= 3
        && !value.contains(['/', '.', '=', '(', ':', '_', '-', '<', '{'])
        && !shapes::is_hexadecimal(value)
}

fn is_variable(word: &Word<'_>) -> bool {
    let is_name = word.text.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    is_name && (word.after.starts_with([',', ')', ';']) || word.gap.contains(" = "))
}

fn is_quantity(word: &Word<'_>) -> bool {
    let after = word.after.trim_start_matches(' ');
    let unit = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    !word.text.contains(char::is_alphabetic)
        && (is_among(unit, UNITS) || after.starts_with(|c| CHINESE_UNITS.contains(c)))
}

fn is_prose(value: &str) -> bool {
    let is_common = |word: &str| term(&word.to_lowercase()).is_none() || is_label(word);
    value.split(' ').any(is_common) || value.rsplit(' ').next().is_some_and(is_predicate)
}

fn is_predicate(word: &str) -> bool {
    let word = word.trim_end_matches('!').to_lowercase();
    let mut stems = PREDICATE_ENDINGS.split(' ').filter_map(|it| word.strip_suffix(it));
    let has_ending = stems.any(|stem| stem.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    term(&word).is_none() || is_among(&word, PREDICATES) || has_ending
}

/// A password of ordinary words, which must be all that is left of its clause.
fn plain_words(text: &str, first: &Word<'_>, tie: Tie, lead: &str) -> Option<Range<usize>> {
    if tie == Tie::Set {
        let is_keyword = is_among(first.text, "true false none null nil yes no");
        let is_argument = first.after.starts_with([',', ')']);
        return (!is_keyword && !is_argument).then(|| first.whole());
    }
    // "A strong password is key" is about no one password.
    let is_general = lead.trim_end().rsplit(' ').take(3).any(|it| is_among(it, "a an each every"));
    let is_code = tie == Tie::Assigned && (is_variable(first) || first.gap.contains('\n'));
    // "user ana, password swordfish", but not "a password manager".
    let is_listed = lead.ends_with(", ")
        && lead.split(' ').any(|it| is_among(it, "wifi wi-fi user username login ssid"));
    let is_named = (is_listed || lead.ends_with("use the "))
        && first.gap == " "
        && !is_among(first.text, COMPOUNDS);
    if (tie == Tie::Adjacent && !is_named)
        || is_general
        || is_code
        || first.text.contains(['\'', '’'])
    {
        return None;
    }
    let mut phrase = Vec::new();
    for word in words(text, first.range.start).take(8) {
        if !phrase.is_empty() && is_among(word.text, "and but so if for btw lol now by please") {
            break;
        }
        let ends_clause = word.ends_clause();
        phrase.push(word);
        if ends_clause {
            break;
        }
    }
    let is_stop_word = |word: &Word<'_>| term(&word.text.to_lowercase()).is_none();
    let predicates = phrase.iter().filter(|word| is_predicate(word.text)).count();
    let is_passphrase = phrase.len() >= 4 && predicates == 1 && !first.text.ends_with("ed");
    let range = first.range.start..phrase.last()?.range.end;
    let range = range.start..range.start + text[range].trim_end_matches('!').len();
    // "I changed my password to stop hackers."
    let is_purpose = text[..range.start].ends_with(" to ") && matches!(phrase.len(), 2 | 3);
    let is_value =
        range.len() >= 4 && phrase.len() < 8 && !phrase.iter().any(is_stop_word) && !is_purpose;
    (is_value && (predicates == 0 || is_passphrase)).then_some(range)
}

fn seed(text: &str, first: &Word<'_>) -> Option<Range<usize>> {
    let is_seed_word = |word: &Word<'_>| {
        (3..=8).contains(&word.text.len())
            && word.text.bytes().all(|byte| byte.is_ascii_lowercase())
            && !is_among(word.text, "the and for are was with your not")
            && word.gap.chars().all(|c| c.is_whitespace() || c == ',')
    };
    let seed: Vec<_> = words(text, first.range.start).take(24).take_while(is_seed_word).collect();
    Some(first.range.start..seed.get(SHORTEST_SEED - 1..)?.last()?.range.end)
}
