//! Prints each credential found in JSON Lines files of messages, in its context, and the totals.

use std::error::Error;
use std::time::{Duration, Instant};

use remanent_text::credentials;
use serde_json::Value;

const CONTEXT_BYTES: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let (mut messages, mut masked, mut bytes, mut took) = (0, 0, 0, Duration::ZERO);
        for line in std::fs::read_to_string(&path)?.lines() {
            let message: Value = serde_json::from_str(line)?;
            let text = message["text"].as_str().ok_or("a line has no `text`")?;
            let start = Instant::now();
            let found = credentials(text);
            took += start.elapsed();
            (messages, bytes) = (messages + 1, bytes + text.len());
            masked += usize::from(!found.is_empty());
            for range in found {
                let start = text.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES));
                println!("  {:?} {:?}", &text[start..range.start], &text[range]);
            }
        }
        println!("{path}: {masked} of {messages} messages; {bytes} bytes in {took:.0?}");
    }
    Ok(())
}
