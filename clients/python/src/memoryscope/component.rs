//! Workers and models that are written in Python.

use std::sync::Arc;

use remanent::internal::{CustomModel, Generated, Prompt, Usage, shared};
use remanent::{Flow, Run, Worker};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::requests::{Failure, Requester};
use crate::json::{encode, parse};

pub struct PythonComponent {
    pub name: String,
    pub python: Requester,
}

impl Worker for PythonComponent {
    fn run(&self, run: &Run<'_>, _: &Map<String, Value>) -> Result<Flow, Failure> {
        let input = json!({ "user": run.user(), "operation": run.operation() });
        let serve = |name: &str, input: &str| super::run::call(run, &self.python, name, input);
        let should_continue =
            self.python.request_with(("worker", &self.name), &input, shared(run), serve)?;
        Ok(if parse(&should_continue)? { Flow::Continue } else { Flow::Halt })
    }
}

#[derive(Deserialize)]
struct Answer {
    text: String,
    input_tokens: u64,
    output_tokens: u64,
}

impl CustomModel for PythonComponent {
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        mut on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated, Failure> {
        let turns = prompt.turns.iter().map(|it| json!({ "role": it.role, "content": it.text }));
        let input = json!({
            "messages": Vec::from_iter(turns), "params": prompt.params, "stream": on_delta.is_some(),
        });
        let show = |_: &str, delta: &str| {
            if let Some(on_delta) = &mut on_delta {
                on_delta(&parse::<String>(delta)?);
            }
            encode(&())
        };
        let answer =
            self.python.request_with(("generate", &self.name), &input, Arc::default(), show)?;
        let Answer { text, input_tokens, output_tokens } = parse(&answer)?;
        Ok(Generated { text, cut_off: false, usage: Usage { input_tokens, output_tokens } })
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        Ok(parse(&self.python.request("embed", &self.name, &texts)?)?)
    }

    fn rank(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>, Failure> {
        let input = json!({ "query": query, "documents": texts });
        Ok(parse(&self.python.request("rank", &self.name, &input)?)?)
    }
}
