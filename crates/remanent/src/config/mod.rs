//! Settings that files can hold: models on servers, workflows and chat.

mod document;
mod search;
mod settings;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

pub use remanent_models::{Endpoint, Provider};
pub use remanent_search::{Distance, Fusion, SearchConfig, SearchMode};
pub use remanent_text::DateOrder;
use serde::Deserialize;
use serde_json::{Map, Value};
use smart_default::SmartDefault;

pub use document::read_document;
pub use settings::Settings;

use crate::model::Secrets;

/// Models on servers, workflows and chat. With the default, everything runs in this process.
///
/// ```
/// use remanent::{Config, Endpoint, Options, Provider};
///
/// let mut config = Config::default();
/// config.llm = Some(Endpoint::new(Provider::OpenAi, "qwen3").url("http://localhost:11434/v1"));
/// let options = Options::new().config(config);
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The LLM that extracts facts, writes the profile and chats. Without one, extraction is local.
    pub llm: Option<Endpoint>,
    /// Further LLMs, which a worker's `generation_model` or [`chat_llm`](Self::chat_llm) can name.
    pub llms: BTreeMap<String, Endpoint>,
    /// An embedding model on a server, in place of the local one.
    pub embedding: Option<Endpoint>,
    /// A rerank model on a server, in place of the local one.
    pub rerank: Option<Endpoint>,
    /// What becomes of credentials. Default: they are stored, and masked wherever they are used.
    pub secrets: Secrets,
    /// Where the search index is, and how it is searched.
    #[serde(deserialize_with = "search::url_or_table")]
    pub search: SearchConfig,
    /// Whether this process extracts facts. If not, messages wait for one that does. Default: true.
    #[default(true)]
    pub facts: bool,
    /// Whether deleting and expiry leave the facts that only those messages supported. Default: false.
    pub keep_facts: bool,
    /// [Forgets](crate::Forget::Before) what was said more than this many whole days (UTC) ago.
    pub forget_after_days: Option<NonZeroU32>,
    /// The language of prompts and headings. Default: that of the text being processed.
    pub language: Option<Language>,
    /// How to read "03/04/2027" if the user's other dates do not say. Default: it is not dated.
    pub date_order: Option<DateOrder>,
    /// A YAML or JSON file of prompts to use in place of ours: name → language → text.
    pub prompts: Option<PathBuf>,
    /// Whether workflows score with the rerank model. Default: false.
    pub enable_ranker: bool,
    /// Whether new facts are checked against the day's or, without an LLM, against all. Default: true.
    #[default(true)]
    pub enable_today_contra_repeat: bool,
    /// Whether an LLM checks new facts against the most similar facts of any age. Default: true.
    #[default(true)]
    pub enable_long_contra_repeat: bool,
    /// How many lines `retrieve_memory` gives at most. Default: 20.
    #[default(20)]
    pub output_memory_max_count: usize,
    /// How many users an LLM works for at once. Default: 5.
    #[default(5)]
    pub thread_pool_max_workers: usize,
    /// The user of `remanent chat` when it is given none.
    pub human_name: Option<String>,
    /// What the assistant is called in a chat.
    pub assistant_name: Option<String>,
    /// How many exchanges of history a chat may ask for. Default: 100.
    #[default(100)]
    pub history_msg_count: usize,
    /// How many exchanges a chat is shown, and how many messages an LLM reads at once. Default: 10.
    #[default(10)]
    pub contextual_msg_max_count: usize,
    /// How many messages must wait before they are consolidated in the background. Default: 0.
    pub contextual_msg_min_count: usize,
    /// Which of [`llms`](Self::llms) chats. Default: [`llm`](Self::llm).
    pub chat_llm: Option<String>,
    /// Sent to the LLM with each turn of a chat, overriding its own `params`.
    pub chat_params: Map<String, Value>,
    /// Whether `remanent chat` starts with streaming on. Default: true.
    #[default(true)]
    pub chat_stream: bool,
    /// Workers by the names that workflows use: a `class` and its parameters. An entry without a
    /// class changes some parameters of the stock worker of that name.
    pub workers: BTreeMap<String, Map<String, Value>>,
    /// Operations to add, or changes to the stock ones of the same names.
    pub operations: BTreeMap<String, Operation>,
    /// The tenant that the store is opened as. MemoryScope's `index_name` sets it. Default: `default`.
    #[serde(skip)]
    pub tenant: Option<String>,
}

/// A workflow with a name. Unset fields are taken from the stock operation of that name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Operation {
    /// When it runs. Default: [`OperationKind::Frontend`].
    pub kind: Option<OperationKind>,
    /// Workers' names. Commas sequence them, and `[a|b,c]` runs `a` in parallel with `b,c`.
    pub workflow: Option<String>,
    /// What it does, for `/help`.
    pub description: Option<String>,
    /// Seconds between runs in the background. Default: 1 to consolidate, and otherwise 15.
    pub interval_time: Option<f64>,
}

impl Operation {
    /// An operation that runs a workflow.
    pub fn new(kind: OperationKind, workflow: impl Into<String>) -> Self {
        Self { kind: Some(kind), workflow: Some(workflow.into()), ..Self::default() }
    }
}

/// When an [`Operation`] runs, besides when it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OperationKind {
    /// Never.
    Frontend,
    /// On its interval, for each user who has had new messages or facts since it last ran.
    Backend,
    /// On its interval, with the messages that have not been consolidated.
    Consolidate,
}

/// The languages that there are prompts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// `en`. Its prompts serve other languages too, whose facts stay in their own.
    #[serde(rename = "en")]
    English,
    /// `zh` or `cn`.
    #[serde(rename = "zh", alias = "cn")]
    Chinese,
}

impl Config {
    /// The language in which to work on these texts.
    pub(crate) fn language_for<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Language {
        self.language.unwrap_or_else(|| {
            let weight = |c: char| match c {
                '\u{4E00}'..='\u{9FFF}' => 4,
                // Kana: Japanese has Chinese characters too.
                '\u{3040}'..='\u{30FF}' => -8,
                c => -i64::from(c.is_alphabetic()),
            };
            let characters = texts.into_iter().flat_map(|text| text.chars().take(1000));
            if characters.map(weight).sum::<i64>() > 0 {
                Language::Chinese
            } else {
                Language::English
            }
        })
    }
}
