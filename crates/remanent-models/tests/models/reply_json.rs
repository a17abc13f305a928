//! Finding the JSON in a model's reply.

use fastrand::Rng;
use remanent_models::json_in_reply;
use serde_json::{Value, json};

#[test]
fn the_answer_is_found_among_prose_fences_and_reasoning() {
    for reply in [
        r#"@"#,
        "Of course:\n```json\n@\n```\nAnything else?",
        "```\n@",
        r#"As in [1] and [see below], with {braces} and [1 of 2], it is @. Bye :-["#,
        r#"Use {"pets": ["the name of each pet"]} as the form. Answer: @"#,
        r#"@ If there were none, I'd write {"pets": []}."#,
        r#"<think>So { maybe {"pets": ["a much longer draft"]} ```</think>@"#,
        r#"<thinking>{"pets": ["a much longer draft"]}</thinking> @"#,
        r#"So { maybe {"pets": ["a much longer draft"]}</think>@"#,
        r#"Draft: ```{"pets": ["a much longer dra</think>@"#,
        r#"Draft: {"pets": [ no, wait </think> and {"x</think>@"#,
        r#"@<think>or {"pets": ["a much longer draft"]}"#,
        "[Here's the list] @",
        "好的：@。",
    ] {
        let reply = reply.replace('@', r#"{"pets": ["Bo"]}"#);
        assert_eq!(json_in_reply(&reply), Some(json!({"pets": ["Bo"]})), "{reply}");
    }
}

#[test]
fn slips_of_syntax_are_forgiven_and_strings_are_kept() {
    for (reply, meant) in [
        (r#"{"a": [1, 2,], "b": "x,]",}"#, json!({"a": [1, 2], "b": "x,]"})),
        (
            "{'a': 'Jo's \"cat\"', 'b': True, 'c': None}",
            json!({"a": "Jo's \"cat\"", "b": true, "c": null}),
        ),
        ("['the twins', mostly', 'it\\'s']", json!(["the twins', mostly", "it's"])),
        ("{“a”：“他说“好”了”，‘b’: ‘it’s’}", json!({"a": "他说“好”了", "b": "it’s"})),
        (r#"Here: {"a": "“x”, </think> ``` }"}"#, json!({"a": "“x”, </think> ``` }"})),
        ("{\"a\": \"two\nlines \\ud83d\\ude00 C:\\data\"}", json!({"a": "two\nlines 😀 C:\\data"})),
        ("The ids are: [1, 3].", json!([1, 3])),
        ("<think></think>\n[]\n", json!([])),
    ] {
        assert_eq!(json_in_reply(reply), Some(meant), "{reply}");
    }
}

#[test]
fn nothing_is_made_of_a_reply_without_whole_json() {
    for reply in [
        "",
        "I found nothing [1], sorry {name}.",
        "[1] is the only source.",
        r#"<think>{"pets": ["draft"]}"#,
        r#"{"pets": ["draft"]}</think>I cannot say."#,
        r#"For example {"pets": []}. Mine: {"pets": [{"name": "Bo"}, {"na"#,
        r#"For example {"pets": []}. Mine: {"#,
        r#"{"pets": [{"name": "the "best" one"}, {"name": "Bo"}]}"#,
        r#"{"note": "</think>", "pet": {"name": "Bo"}, "mo"#,
        r#"{pets: [{"name": "Bo"}, {"name": "Al"}]}"#,
        "{\n  // all of them\n  \"pets\": [{\"name\": \"Bo\"}]\n}",
        r#"{"pets": [{"name": oops, "note": "}]}"}, {"name": "Bo"}]}"#,
    ] {
        assert_eq!(json_in_reply(reply), None, "{reply}");
    }
}

const PIECES: [&str; 20] = [
    "{", "}", "[", "]", "\"", "'", "“", "”", ",", ":", "\\", "\\u", "\n", " ", "a", "1", "北",
    "```", "<think>", "</think>",
];

fn noise(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(..most)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

fn any_value(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(if depth == 0 { 0..3 } else { 0..5 }) {
        0 => noise(rng, 6).into(),
        1 => (rng.f64() * 1e-7 - 5e-8).into(),
        2 => rng.bool().into(),
        3 => (0..rng.u8(..4)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4)).map(|_| (noise(rng, 3), any_value(rng, depth - 1))).collect(),
    }
}

#[test]
fn any_json_survives_its_wrapping_and_no_start_of_it_passes_for_the_whole() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..500 {
        let value = json!({"answer": any_value(&mut rng, 3)});
        let text = if rng.bool() { format!("{value:#}") } else { value.to_string() };
        let thought = noise(&mut rng, 20).replace("</think>", "");
        let reply = format!("<think>{thought}</think>Here:\n```json\n{text}\n```");
        assert_eq!(json_in_reply(&reply), Some(value), "{reply}");
        // A closing tag in a string that never ends is taken for the end of a draft.
        let text = text.replace("</think>", "");
        for (end, _) in text.char_indices() {
            assert_eq!(json_in_reply(&text[..end]), None, "{}", &text[..end]);
        }
    }
}

#[test]
fn noise_and_long_repeats_give_a_container_or_nothing() {
    let mut rng = Rng::with_seed(11);
    let mut replies: Vec<_> = (0..20_000).map(|_| noise(&mut rng, 30)).collect();
    // Quadratic work on these would not end, and unbounded recursion would overflow the stack.
    let repeats =
        ["[", "{", "{\"a\":", "['", "[\"</think>", "[[</think>", "<think>", "[] ", "[1 ", "{a:"];
    replies.extend(repeats.map(|piece| piece.repeat(300_000)));
    for reply in replies {
        assert!(json_in_reply(&reply).is_none_or(|value| value.is_object() || value.is_array()));
    }
}
