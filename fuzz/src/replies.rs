//! LLM replies.

use remanent::fuzzing::{rows, stream, without_reasoning};
use remanent_models::json_in_reply;

use super::choices::Choices;

/// Panics if an invariant does not hold for the input.
pub fn check(input: &[u8]) {
    let mut choices = Choices::of(input);
    let input = choices.stretched(input, 128 << 10);
    let reply = String::from_utf8_lossy(&input);
    check_json(&reply, &mut choices);
    check_rows(&reply, &mut choices);
    check_reasoning(&reply, &mut choices);
}

fn check_json(reply: &str, choices: &mut Choices) {
    let found = json_in_reply(reply);
    // `json_in_reply` stops at 64 levels of nesting.
    if let Ok(strict) = serde_json::from_str::<serde_json::Value>(reply.trim_matches(' '))
        && reply.trim_start_matches(' ').starts_with(['{', '['])
        && reply.trim_end_matches(' ').ends_with(['}', ']'])
        && reply.matches(['{', '[']).count() <= 64
    {
        assert_eq!(found, Some(strict));
    }
    let Some(value) = found else { return };
    assert!(value.is_object() || value.is_array());

    let json = value.to_string();
    let wrapped = format!("<think>[\"a draft\"]</think>Here:\n```json\n{json}\n```");
    assert_eq!(json_in_reply(&wrapped), Some(value));
    // A closing tag in an unterminated string is read as the end of a reasoning block.
    if !json.contains("</") {
        let start = &json[..json.floor_char_boundary(choices.below(json.len()))];
        assert_eq!(json_in_reply(start), None, "{start} is cut off");
    }
}

fn check_rows(reply: &str, choices: &mut Choices) {
    for row in rows(reply, ["fact", "n"][choices.below(2)]).into_iter().flatten() {
        assert!(row.fact.is_none_or(|fact| !fact.trim().is_empty()));
        assert!(row.days.is_none_or(|(from, to)| from.year() > 0 && from <= to));
    }
}

fn check_reasoning(reply: &str, choices: &mut Choices) {
    let (mut pieces, mut rest) = (Vec::new(), reply);
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.ceil_char_boundary(choices.below(12)));
        pieces.push(piece);
    }
    let streamed = stream(&pieces);
    assert_eq!(streamed, stream(&[reply]), "{pieces:?}");

    // A stream cannot retract text that precedes a `</think>` with no opening tag.
    if reply.split_once("</think>").is_none_or(|(before, _)| before.contains("<think>")) {
        assert_eq!(streamed, without_reasoning(reply));
    }
    if !reply.contains("think>") {
        assert_eq!(streamed, reply.trim_start());
    }
}
