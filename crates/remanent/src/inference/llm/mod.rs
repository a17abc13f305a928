//! Asks an LLM to filter, extract, judge and reflect, and reads what it answers.
//!
//! Users' text reaches it only as JSON strings in the user's turn. It names facts and messages by
//! their numbers in one request, so a reply can affect only what it was shown.

mod judge;
mod observe;
mod prompts;
mod reflect;
pub(crate) mod reply;
mod summarise;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use remanent_models::{Generated, Generator, Prompt, RemoteGenerator, Turn};
use serde_json::{Map, Value};

pub(crate) use judge::{Judgement, Verdict};
pub(crate) use observe::MessageWithContext;
pub(crate) use prompts::Prompts;
pub(crate) use reflect::Entry;
use reply::{Row, Shape};

use super::{Custom, CustomModels, Monitor};
use crate::config::{Config, Endpoint, Language, read_document};
use crate::model::{Error, ErrorKind, Notice, NoticeKind, Result, Secrets, Time};

/// Small enough for a local model's context, with room for the prompt and the reply.
const TOKENS_PER_CALL: usize = 2000;
/// The longest fact that an LLM may write, or is shown whole.
pub(crate) const MAX_FACT_BYTES: usize = 1000;

/// A cache of valid replies by step and input, so that a retry after a conflict repeats only the
/// calls whose input has changed.
#[derive(Default)]
pub(crate) struct Replies(Mutex<HashMap<[String; 3], Vec<Row>>>);

/// The configured LLMs, and the prompts that all workers share.
pub(crate) struct Llms {
    default: Option<Arc<dyn Generator>>,
    named: BTreeMap<String, Arc<dyn Generator>>,
    secrets: Secrets,
    pub prompts: Prompts,
    pub monitor: Arc<Monitor>,
}

impl Llms {
    pub fn new(config: &Config, custom: &CustomModels, monitor: Monitor) -> Result<Self> {
        let connect = |endpoint: &Endpoint| -> Result<Arc<dyn Generator>> {
            Ok(match Custom::at(endpoint, custom) {
                Some(custom) => Arc::new(custom),
                None => Arc::new(RemoteGenerator::new(endpoint).map_err(Error::invalid)?),
            })
        };
        let named =
            config.llms.iter().map(|(name, endpoint)| Ok((name.clone(), connect(endpoint)?)));
        let mut prompts = Prompts::default();
        if let Some(path) = &config.prompts {
            prompts = prompts.with(&read_document(path)?, &path.display().to_string())?;
        }
        Ok(Self {
            default: config.llm.as_ref().map(connect).transpose()?,
            named: named.collect::<Result<_>>()?,
            secrets: config.secrets,
            prompts,
            monitor: Arc::new(monitor),
        })
    }

    /// The LLM of this name, or the default one if there is one. Its costs count under `step`.
    pub fn get(&self, name: Option<&str>, step: &str) -> Result<Option<Llm>> {
        let generator = match name {
            None => self.default.as_ref(),
            Some(name) => Some(self.named.get(name).ok_or_else(|| {
                Error::invalid(format!("there is no LLM named `{name}` under `llms`"))
            })?),
        };
        Ok(generator.map(|generator| Llm {
            generator: Arc::clone(generator),
            monitor: Arc::clone(&self.monitor),
            step: step.into(),
            secrets: self.secrets,
            params: Map::new(),
            prompts: self.prompts.clone(),
        }))
    }
}

/// An LLM with one step's parameters and prompts.
#[derive(Clone)]
pub(crate) struct Llm {
    generator: Arc<dyn Generator>,
    monitor: Arc<Monitor>,
    step: String,
    secrets: Secrets,
    pub params: Map<String, Value>,
    pub prompts: Prompts,
}

impl Llm {
    pub fn generate(
        &self,
        turns: &[Turn],
        schema: Option<&Value>,
        on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated> {
        let start = Instant::now();
        let generated =
            self.generator.generate(&Prompt { turns, schema, params: &self.params }, on_delta);
        let usage = generated.as_ref().map(|generated| generated.usage).unwrap_or_default();
        self.monitor.called(&self.step, usage, start.elapsed(), generated.is_ok());
        Ok(generated?)
    }
}

/// Makes one worker's LLM calls about one subject.
pub(crate) struct LlmClient<'a> {
    pub llm: &'a Llm,
    pub language: Language,
    /// What the person is called, if they have a name and not just an id.
    pub name: Option<&'a str>,
    pub notices: &'a Mutex<Vec<Notice>>,
    pub replies: &'a Replies,
}

impl LlmClient<'_> {
    /// Calls the LLM, and returns the reply's items. A truncated reply, or no list, is an error.
    fn ask(&self, prompt: &str, shape: &Shape, input: Value) -> Result<Vec<Row>> {
        // Messages are masked already, but facts that a caller gave are not.
        let input = input.to_string();
        let input = self.llm.secrets.masked_json(&input).unwrap_or(input);
        let name = person(self.name, self.language);
        let task = self.llm.prompts.get(prompt, self.language, &[("name", &name)]);
        let task = format!("{task}\n\n{}", shape.instructions(self.language));
        let turns = [Turn { role: "system", text: task }, Turn { role: "user", text: input }];
        let question = [self.llm.step.clone(), turns[0].text.clone(), turns[1].text.clone()];
        let known = self.replies.0.lock().get(&question).cloned();
        let mut rows = known.map_or_else(|| self.call(prompt, shape, &turns), Ok)?;
        self.replies.0.lock().insert(question, rows.clone());
        for _ in rows.extract_if(.., |row| !shape.fits(row)) {
            self.ignore(format!("an item has no `{}`", shape.main));
        }
        Ok(rows)
    }

    fn call(&self, prompt: &str, shape: &Shape, turns: &[Turn]) -> Result<Vec<Row>> {
        let schema = shape.schema(prompt);
        let reply = self.llm.generate(turns, Some(&schema), None)?;
        let rows = if reply.cut_off { None } else { shape.read(&reply.text) };
        rows.ok_or_else(|| {
            self.llm.monitor.ignored(&self.llm.step);
            let fault = if reply.cut_off {
                "was cut off (is max_tokens too low?)"
            } else {
                "has no usable JSON"
            };
            Error::new(ErrorKind::Model, format!("the LLM's reply to `{}` {fault}", self.llm.step))
        })
    }

    /// Reports an ignored item. The rest of the reply is still used.
    fn ignore(&self, why: impl std::fmt::Display) {
        self.llm.monitor.ignored(&self.llm.step);
        let text = format!("part of the LLM's reply to `{}` was ignored: {why}", self.llm.step);
        self.notices.lock().push(Notice::new(NoticeKind::IgnoredReply, text));
    }

    /// The position that a row's field gives, among `count` things numbered from 1.
    fn position(&self, row: &Row, field: &str, count: usize) -> Option<usize> {
        let number = row.number(field);
        let position = number.and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
        let position = position.filter(|&position| position < count);
        match (position, number) {
            (Some(_), _) => {}
            (None, Some(number)) => self.ignore(format!("it names item {number} of {count}")),
            (None, None) => self.ignore(format!("an item has no `{field}`")),
        }
        position
    }
}

/// Splits items into chunks that each fit one call.
fn chunks_for_calls<T>(mut items: &[T], tokens: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut calls = Vec::new();
    while !items.is_empty() {
        let mut total = 0;
        let fitting = items.iter().take_while(|item| {
            total += tokens(item);
            total <= TOKENS_PER_CALL
        });
        let (call, rest) = items.split_at(fitting.count().max(1));
        calls.push(call);
        items = rest;
    }
    calls
}

/// How a prompt refers to someone. A name is the user's own text, so it is quoted.
pub(crate) fn person(name: Option<&str>, language: Language) -> String {
    match (name, language) {
        (Some(name), _) => Value::from(name).to_string(),
        (None, Language::English) => "the user".into(),
        (None, Language::Chinese) => "用户".into(),
    }
}

/// Formats a time in its own offset, with the weekday.
pub(crate) fn format_time(time: Time, language: Language) -> String {
    let weekday = time.date().weekday();
    let clock = time.clock().strftime("%Y-%m-%d %H:%M:%S");
    match language {
        Language::English => format!("{clock} {weekday:?}"),
        Language::Chinese => {
            let day = ["一", "二", "三", "四", "五", "六", "日"]
                [weekday.to_monday_zero_offset() as usize];
            format!("{clock} 周{day}")
        }
    }
}
