//! Card numbers. One number in ten passes the Luhn check, so its issuer and grouping must fit too.

use std::ops::Range;

use super::stands_alone;

/// How the digits are grouped, longest first. A number may also be written in one piece.
const GROUPINGS: [&[usize]; 5] =
    [&[4, 4, 4, 4, 3], &[4, 4, 4, 4], &[4, 4, 4, 3], &[4, 6, 5], &[4, 6, 4]];
const SEPARATORS: [char; 6] = [' ', '-', '.', '\u{A0}', '\u{2013}', '\u{3000}'];

pub(super) fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let mut at = 0;
    // A full-width digit starts with 0xEF.
    while let Some(offset) =
        text.as_bytes()[at..].iter().position(|it| matches!(it, b'0'..=b'9' | 0xEF))
    {
        let start = at + offset;
        let first = group(text, start);
        let card = match first.1.len() {
            4 => GROUPINGS.iter().find_map(|lengths| grouped(text, start, lengths)),
            _ => is_card(&first.1).then_some(first.0),
        };
        // Not the digits after a decimal point, nor part of an id.
        let mut before = text[..start].chars().rev();
        let is_inside = matches!(before.next(), Some('.' | '-' | '_'))
            && before.next().is_some_and(|c| c.is_ascii_digit());
        let card = card.filter(|&end| !is_inside && stands_alone(text, &(start..end)));
        found.extend(card.map(|end| start..end));
        at = card.unwrap_or(first.0).max(start + 1);
    }
}

fn digit(c: char) -> Option<u32> {
    c.to_digit(10).or_else(|| ('０'..='９').contains(&c).then(|| c as u32 - '０' as u32))
}

/// Where the digits at `start` end, and their values.
fn group(text: &str, start: usize) -> (usize, Vec<u32>) {
    let end = text.len() - text[start..].trim_start_matches(|c| digit(c).is_some()).len();
    (end, text[start..end].chars().filter_map(digit).collect())
}

/// Where a card number with groups of these lengths ends.
fn grouped(text: &str, start: usize, lengths: &[usize]) -> Option<usize> {
    let (mut end, mut digits) = group(text, start);
    let separator = text[end..].chars().next().filter(|c| SEPARATORS.contains(c))?;
    for &length in &lengths[1..] {
        let rest = text[end..].strip_prefix(separator)?.trim_start_matches(' ');
        let next;
        (end, next) =
            Some(group(text, text.len() - rest.len())).filter(|it| it.1.len() == length)?;
        digits.extend(next);
    }
    is_card(&digits).then_some(end)
}

fn is_card(digits: &[u32]) -> bool {
    let has_issuer = match (digits, digits.len()) {
        // American Express and Diners Club.
        ([3, 4 | 7, ..], 15) | ([3, 0 | 6 | 8, ..], 14) => true,
        // Mastercard's second range and Mir, which leave out lists of years; and JCB.
        ([2, 2..=7, ..] | [3, 5, ..], 16) => true,
        // Visa, Mastercard, Maestro, Discover and UnionPay. A Chinese identity number has 18 digits.
        ([4..=6, ..], 16 | 19) | ([4, ..], 13) | ([6, 2, ..], 17) => true,
        _ => false,
    };
    let weighted = digits.iter().rev().enumerate().map(|(place, &digit)| match place % 2 {
        0 => digit,
        _ => digit * 2 / 10 + digit * 2 % 10,
    });
    has_issuer && weighted.sum::<u32>().is_multiple_of(10)
}
