//! What a value looks like, whatever is said about it.

use super::labels::is_label;
use super::{is_among, runs};

/// Names that are common around passwords, and are followed by a number: `SHA-256`, `Argon2id`.
const TECHNICAL: &str = "sha md aes argon pbkdf base oauth auth utf bcrypt wpa rsa hs rs es ed ipv \
    win windows tls ssl http fido x v version python iso rfc cve nist ubuntu android ios iphone \
    office chacha blake step port int uint varchar gpt";
const PLACEHOLDERS: &str = "your example placeholder redacted xxx ... … *** •••";
const CALENDAR: &str = "monday tuesday wednesday thursday friday saturday sunday today tomorrow \
    tonight yesterday january february march april may june july august september october \
    november december";
const CURRENCIES: &str = "$ £ € ¥ usd eur gbp chf cad aud jpy cny rmb inr";

pub(super) fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn is_amount(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte))
}

/// Returns true for a day, a time of day or a price: `Friday`, `2026-03-04`, `9:30`, `£450`.
pub(super) fn is_date_or_price(value: &str) -> bool {
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let lengths: Vec<_> = value.split(['-', '/', '.', ':']).map(str::len).collect();
    let is_date = value.split(['-', '/', '.', ':']).all(is_number)
        && matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 2 | 4] | [1..=2, 2]);
    let unit = value.trim_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let is_price = is_among(unit, CURRENCIES)
        && [value.strip_prefix(unit), value.strip_suffix(unit)]
            .into_iter()
            .flatten()
            .any(|number| number.len() <= 5 || number.contains(['.', ',']));
    is_date || is_price || is_among(value, CALENDAR)
}

/// Returns true for the number of a flight or a ticket, which is capitals and then digits.
pub(super) fn is_serial_number(value: &str) -> bool {
    let number = value.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '-');
    number.len() < value.len() && number.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn has_letter_and_digit(value: &str) -> bool {
    has_digit(value) && value.chars().any(char::is_alphabetic)
}

/// Returns true for a generated string, which changes often between digits and the two cases.
pub(super) fn is_random(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value.as_bytes().windows(2).filter(|pair| {
        // A capital before small letters is how words are written.
        let is_word = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && class(pair[0]) != class(pair[1]) && !is_word
    });
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    is_token(value)
        && value.len() >= 16
        && (has_digit(value) || capitals * 4 > value.len())
        && changes.count() * 7 >= value.len()
}

/// Returns true if it has only the characters that keys are made of.
pub(super) fn is_token(value: &str) -> bool {
    !value.contains("://")
        && !value.starts_with(['/', '~'])
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:+/=~|%".contains(&byte))
}

/// Returns true for a hash or a UUID, as far as its characters tell.
pub(super) fn is_hexadecimal(value: &str) -> bool {
    let digits = value.strip_prefix("0x").unwrap_or(value);
    digits.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Returns true for a name such as `sk-learn-pipeline-notes`.
pub(super) fn is_hyphenated_phrase(value: &str) -> bool {
    let is_word = |word: &str| word.len() < 14 && word.bytes().all(|it| it.is_ascii_lowercase());
    value.split(['-', '_']).all(is_word)
}

/// Returns true if it has digits, symbols or capitals where no word does.
pub(super) fn is_unlike_a_word(value: &str) -> bool {
    let inner = value.trim_end_matches('!');
    let is_camel = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    has_digit(value)
        || inner.contains(|c| "!@#$%^&*_+=~£€".contains(c))
        || value.as_bytes().windows(2).any(is_camel)
        || value.matches('-').count() >= 2
}

/// Returns true for what an example has in place of a credential: `$TOKEN`, `<password>`, `your_key`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(['{', '('])
            || name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_%".contains(&byte))
            || name.split('/').next().is_some_and(is_amount)
    };
    let lower = value.to_lowercase();
    let is_example = PLACEHOLDERS.split(' ').any(|it| lower.contains(it));
    !value.chars().any(char::is_alphanumeric)
        || value.starts_with(['<', '{', '['])
        || value.strip_prefix(['$', '%']).is_some_and(is_variable)
        || (is_example && !is_random(value))
        || is_label(value)
}

/// Returns true for an expression or a path.
pub(super) fn is_reference(value: &str) -> bool {
    let name = value.split(|c: char| !(c.is_ascii_alphanumeric() || "_.".contains(c))).next();
    let (name, rest) = value.split_at(name.unwrap_or_default().len());
    let is_word = |word: &str| word.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    // A call has a name, and nothing is joined to its closing bracket.
    let is_malformed =
        name.is_empty() || rest.split(')').skip(1).any(|it| it.starts_with(char::is_alphanumeric));
    let is_call = rest.starts_with(['(', '[', '<', ':', '?']) && !is_random(name) && !is_malformed;
    let is_field = name.contains('.') && name.rsplit('.').next().is_some_and(is_word);
    (is_call && !name.split('.').any(has_digit))
        || (is_field && (rest.is_empty() || rest.starts_with('/') || is_call) && !is_random(name))
        || value.strip_prefix('~').unwrap_or(value).starts_with(['/', '\\'])
        || value.strip_prefix(['&', '@']).is_some_and(is_reference_target)
}

/// Returns true for an email address, or a user's name and a host.
pub(super) fn is_address(value: &str) -> bool {
    let domain = value.split_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    domain.is_some_and(|(_, domain)| domain.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// What follows the `&` of a type, or the `@` in a URL.
fn is_reference_target(name: &str) -> bool {
    name.contains(['.', '[']) || name.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Returns true for a measure, or the name of a standard or a product.
pub(super) fn is_technical(value: &str) -> bool {
    let mut words = runs(value, |byte| byte.is_ascii_alphabetic()).map(|it| &value[it]);
    // "12-character", "256-bit".
    let is_measure = value.split_once('-').is_some_and(|(number, unit)| {
        number.len() <= 4 && is_amount(number) && unit.bytes().all(|it| it.is_ascii_lowercase())
    });
    let is_plain = value.bytes().all(|it| it.is_ascii_alphanumeric() || b"-./".contains(&it));
    let is_standard = words.next().is_some_and(|first| is_among(first, TECHNICAL))
        && words.all(|word| word.len() <= 3 || is_among(word, TECHNICAL));
    is_measure
        || is_among(value, "1password lastpass keepass")
        || (is_plain && is_standard && has_digit(value) && !is_random(value))
}
