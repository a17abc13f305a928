//! Entry points to the private parsers, for the targets in `fuzz/`. Only `--cfg fuzzing` builds it.

use std::io::{self, Read};
use std::ops::ControlFlow;

use jiff::civil::Date;

use crate::compat::memoryscope::syntax::{self, Stages};
use crate::inference::llm::reply::{Field, Kind, Shape};
use crate::inference::reasoning::{self, ReasoningFilter};
use crate::transfer::formats::{self, FACT_KEY, FILE_KEY, Item, RECORD_KEY, ReadOptions};
use crate::{Limits, Problem};

/// Each thing in a file as a line of an export, or the problem with it.
pub fn import(
    input: &mut dyn Read,
    user: Option<&str>,
    limits: Limits,
) -> io::Result<Vec<Result<String, Problem>>> {
    fn json(value: impl serde::Serialize) -> String {
        serde_json::to_string(&value).expect("what was read can be written")
    }
    let line = |key: &str, json: String| format!("{{\"{key}\":{json}}}");
    let mut items = Vec::new();
    formats::read(input, &ReadOptions { user: user.map(Into::into), limits }, &mut |item| {
        items.push(match item {
            Item::Message { message, .. } => Ok(json(message)),
            Item::Fact(fact) => Ok(line(FACT_KEY, json(fact))),
            Item::File(file) => Ok(line(FILE_KEY, json(file))),
            Item::Record(record) => Ok(line(RECORD_KEY, json(record))),
            Item::Problem(problem) => Err(problem),
        });
        ControlFlow::Continue(())
    })?;
    Ok(items)
}

/// A workflow string's stages.
pub fn workflow(text: &str) -> Result<Stages<&str>, String> {
    syntax::parse(text)
}

/// An item of a reply, read in each way that a field can be.
pub struct Row {
    /// As a number.
    pub n: Option<i64>,
    /// As text.
    pub fact: Option<String>,
    /// As a period.
    pub days: Option<(Date, Date)>,
}

/// The items of a reply that should list facts. `main` is `fact` or `n`.
pub fn rows(reply: &str, main: &'static str) -> Option<Vec<Row>> {
    let fields = &[
        Field { name: "n", kind: Kind::Number, meaning: [""; 2] },
        Field { name: "fact", kind: Kind::Text, meaning: [""; 2] },
    ];
    let lines: &[&[&str]] = &[&["n", "from", "fact", "keywords"], &["n", "fact"], &["fact"]];
    let rows = Shape { list: "facts", fields, main, lines }.read(reply)?.into_iter();
    Some(rows.map(|it| Row { n: it.number("n"), fact: it.text("fact"), days: it.days() }).collect())
}

/// What is shown of a reply that arrives in these pieces.
pub fn stream(pieces: &[&str]) -> String {
    let mut filter = ReasoningFilter::default();
    pieces.iter().map(|piece| filter.push(piece)).collect::<String>() + &filter.finish()
}

/// What is stored of a whole reply.
pub fn without_reasoning(reply: &str) -> String {
    reasoning::without_reasoning(reply)
}
