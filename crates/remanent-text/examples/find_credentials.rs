//! Prints the misses and the false alarms of `credentials` on JSON Lines files.
//!
//! A line has a `text`, and may list its `secrets`. One is missed unless all of it is masked.

use std::error::Error;

use remanent_text::credentials;
use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let (mut texts, mut total, mut misses, mut alarms) = (0, 0, 0, 0);
        for line in std::fs::read_to_string(&path)?.lines() {
            let case: Value = serde_json::from_str(line)?;
            let text = case["text"].as_str().ok_or("a line has no `text`")?;
            let secrets = case["secrets"].as_array().into_iter().flatten();
            let secrets: Vec<_> = secrets.filter_map(Value::as_str).collect();
            let found: Vec<_> = credentials(text).into_iter().map(|range| &text[range]).collect();
            for secret in secrets.iter().filter(|&it| !found.iter().any(|own| own.contains(it))) {
                println!("  missed {secret:?} in {text:?}");
                misses += 1;
            }
            let is_secret =
                |value: &str| secrets.iter().any(|it| value.contains(it) || it.contains(value));
            for value in found.iter().filter(|value| !is_secret(value)) {
                let end = text.find(value).unwrap_or_default() + value.len();
                let start = text.floor_char_boundary(end.saturating_sub(value.len() + 60));
                println!("  false alarm {value:?} in {:?}", &text[start..end]);
                alarms += 1;
            }
            (texts, total) = (texts + 1, total + secrets.len());
        }
        println!("{path}: {texts} texts, {misses} of {total} missed, {alarms} false alarms");
    }
    Ok(())
}
