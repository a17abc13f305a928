//! Prints how many cases of a JSON Lines file `dates` gets right, in each language.
//!
//! A case has `language`, `text`, `time` and `accept`, a list of `[from, to]` days. It passes when
//! one of the text's dates is in that list.

use std::collections::BTreeMap;
use std::error::Error;

use remanent_text::{DateOrder, dates_in_order};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let order = has("--month-first").then_some(DateOrder::MonthFirst);
    let [path] = &paths[..] else {
        return Err("usage: score_dates FILE [--failures] [--month-first]".into());
    };

    let mut scores = BTreeMap::<String, (u32, u32)>::new();
    for line in std::fs::read_to_string(path)?.lines().filter(|line| !line.trim().is_empty()) {
        let case: Value = serde_json::from_str(line)?;
        let field = |name: &str| case[name].as_str().ok_or(format!("no `{name}` in {line}"));
        let accepted = case["accept"].as_array().ok_or(format!("no `accept` in {line}"))?;
        let (text, time) = (field("text")?, field("time")?);
        let said = time.split('T').next().unwrap_or(time).parse()?;

        let found: Vec<Value> = dates_in_order(text, said, || order)
            .iter()
            .map(|mention| json!([mention.from.to_string(), mention.to.to_string()]))
            .collect();
        let passes = found.iter().any(|days| accepted.contains(days));
        if !passes && has("--failures") {
            println!("{text} ({said})\n  found  {}\n  accept {}", json!(found), case["accept"]);
        }
        let (passed, total) = scores.entry(field("language")?.to_owned()).or_default();
        *passed += u32::from(passes);
        *total += 1;
    }
    for (language, (passed, total)) in scores {
        let percent = 100.0 * f64::from(passed) / f64::from(total);
        println!("{language}: {passed} of {total} ({percent:.1}%)");
    }
    Ok(())
}
