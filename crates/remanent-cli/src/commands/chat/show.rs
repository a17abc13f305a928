//! Formats the chat's help, operation results and costs.

use remanent::{Memory, StepCost};
use serde_json::Value;

use crate::console::style::{ACCENT, PLAIN};
use crate::console::text::{paragraph, printable, printable_lines};

const COMMANDS: [(&str, &str); 5] = [
    ("help", "Show this"),
    ("exit", "Finish the work that is waiting, and leave"),
    ("clear", "Clear the screen"),
    ("stream", "Turn streaming on or off"),
    ("costs", "Show calls, tokens and time for each step"),
];

const ARGUMENTS: &str = "An operation takes key=value, as in /add_memory query=\"Plays the oboe\". \
    With refresh_time=5 it runs every 5 seconds until Ctrl-C. To say something that starts with a \
    slash, type two.";

pub fn help(memory: &Memory) -> String {
    let all: Vec<_> = COMMANDS.into_iter().chain(memory.operations()).collect();
    let width = all.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = all.iter().map(|(name, purpose)| {
        format!("{ACCENT}/{:<width$}{ACCENT:#}  {}\n", printable(name), printable(purpose))
    });
    format!("{}\n{}", lines.collect::<String>(), paragraph(ARGUMENTS, 0, PLAIN))
}

/// An operation's result.
pub fn result(result: &Value) -> String {
    let message = |message: &Value| {
        let speaker = message["name"].as_str().or(message["role"].as_str())?;
        Some(format!("{speaker}: {}", message["text"].as_str()?))
    };
    printable_lines(&match result {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => {
            let lines = items.iter().map(|item| message(item).unwrap_or_else(|| item.to_string()));
            lines.collect::<Vec<_>>().join("\n")
        }
        Value::Null | Value::Array(_) => "(nothing)".into(),
        other => other.to_string(),
    })
}

pub fn costs(costs: &[StepCost]) -> String {
    let width = costs.iter().map(|cost| cost.step.len()).fold("step".len(), usize::max);
    let row = |step: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>9}")).collect();
        format!("{:<width$}{cells}", printable(step))
    };
    let heading = ["runs", "calls", "failed", "ignored", "tokens in", "out", "seconds"];
    let rows = costs.iter().map(|it| {
        let counts =
            [it.runs, it.calls, it.failed_calls, it.ignored, it.input_tokens, it.output_tokens];
        let seconds = format!("{:.2}", it.run_seconds.max(it.call_seconds));
        row(&it.step, counts.iter().map(u64::to_string).chain([seconds]).collect())
    });
    let heading = row("step", heading.map(String::from).into());
    [heading].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}
