//! Prints the ranker's raw signals for each question, for `benchmarks/recall/fit/main.py`.
//!
//! Usage: `dump_signals STORE MESSAGES QUESTIONS MODEL [deep]`

use std::error::Error;
use std::io::Write;

use remanent::{Options, Query};
use serde::Deserialize;

#[derive(Deserialize)]
struct Question {
    user: String,
    question: String,
    now: Option<remanent::Time>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [store, messages, questions, model, flags @ ..] = &arguments[..] else {
        return Err("usage: dump_signals STORE MESSAGES QUESTIONS MODEL [deep]".into());
    };
    let memory = Options::new().model(model).background(false).open(store)?;
    if let Some(problem) = memory.import(messages, None)?.problems.first() {
        return Err(format!("{messages}: {problem}").into());
    }
    let mut output = std::io::stdout().lock();
    for line in std::fs::read_to_string(questions)?.lines() {
        let question: Question = serde_json::from_str(line)?;
        let mut query = Query::new(question.user, question.question).deep(flags == ["deep"]);
        query.now = question.now;
        writeln!(output, "{}", remanent::internal::signals(&memory, &query)?)?;
    }
    Ok(())
}
