//! Whole files in, messages and problems out.

mod damage;
mod files;
mod ids;
mod layouts;
mod vendors;

use std::io::Read;
use std::ops::ControlFlow;

use super::{Item, ReadOptions, read};
use crate::model::NewMessage;

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    messages: Vec<NewMessage>,
    problems: Vec<String>,
}

impl Outcome {
    fn push(&mut self, item: Item) -> ControlFlow<()> {
        match item {
            Item::Message { message, .. } => self.messages.push(*message),
            Item::Fact(_) | Item::File(_) | Item::Record(_) => {
                panic!("these files hold only messages")
            }
            Item::Problem(problem) => self.problems.push(problem.to_string()),
        }
        ControlFlow::Continue(())
    }

    /// One field of every message, joined by spaces.
    fn column(&self, field: &str) -> String {
        let cell = |message| serde_json::json!(message)[field].as_str().unwrap_or("-").to_owned();
        self.messages.iter().map(cell).collect::<Vec<_>>().join(" ")
    }

    /// Checks the texts, and how each problem starts.
    #[track_caller]
    fn expect(&self, texts: &str, problems: &[&str]) {
        assert_eq!(self.column("text"), texts, "{:?}", self.problems);
        assert_eq!(self.problems.len(), problems.len(), "{texts}: {:?}", self.problems);
        for (problem, start) in self.problems.iter().zip(problems) {
            assert!(problem.starts_with(start), "{problem:?} does not start with {start:?}");
        }
    }
}

fn as_ana() -> ReadOptions {
    ReadOptions { user: Some("ana".into()), ..ReadOptions::default() }
}

fn import_with(input: impl Read, options: &ReadOptions) -> Outcome {
    let mut outcome = Outcome::default();
    read(input, options, &mut |item| outcome.push(item)).unwrap();
    outcome
}

/// Imports as ana. Single quotes stand for double ones, to keep the tables readable.
fn import(text: &str) -> Outcome {
    import_with(text.replace('\'', "\"").as_bytes(), &as_ana())
}
