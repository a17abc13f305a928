//! Dates in running text. In the tables, brackets mark the words that should be found.

mod chinese;
mod english;
mod lookalikes;
mod order;
mod robustness;
mod tense;

use jiff::civil::{Date, date};
use remanent_text::DateMention;

/// A Wednesday.
const SAID: Date = date(2024, 3, 13);

/// Checks rows of `text => days`, where several mentions' days are separated by commas.
#[track_caller]
fn check(find: fn(&str, Date) -> Vec<DateMention>, table: &str) {
    let mut wrong = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let text = row.split(" => ").next().unwrap().replace(['[', ']'], "");
        let found = find(&text, SAID);
        let mut shown = text.clone();
        for mention in found.iter().rev() {
            shown.insert(mention.span.end, ']');
            shown.insert(mention.span.start, '[');
        }
        for (index, DateMention { from, to, .. }) in found.iter().enumerate() {
            shown += if index == 0 { " => " } else { ", " };
            shown += &if from == to { from.to_string() } else { format!("{from}..{to}") };
        }
        if shown != row {
            wrong.push(format!("expected {row}\n     got {shown}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
