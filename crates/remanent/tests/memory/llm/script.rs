//! A model server whose answer to each step a test can set, and change.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
pub use remanent::{
    Cause, Config, ErrorKind, Fact, FactKind, FactQuery, Forget, Memory, NewFact, NewMessage,
    Notice, NoticeKind, Options, Query, Role,
};
use remanent::{Endpoint, MessageId, Outcome, Provider, StepCost};
use remanent_testkit::scripted::Server;
pub use remanent_testkit::scripted::{Reply, Request};
pub use serde_json::{Value, json};

pub use crate::support::{Scratch, ailments, assert_refused, exported, note, time, wait_until};

pub const FILTER: &str = "info_filter";
pub const OBSERVE: &str = "get_observation";
pub const OBSERVE_DATED: &str = "get_observation_with_time";
pub const SAME_DAY: &str = "contra_repeat";
pub const LONG_RANGE: &str = "long_contra_repeat";
pub const HEADINGS: &str = "get_reflection_subject";
pub const UPDATE: &str = "update_insight";
pub const TIME: &str = "extract_time";
pub const CHAT: &str = "chat";
pub const EMBED: &str = "embed";
pub const RERANK: &str = "rerank";
pub const NONE: [&str; 0] = [];

type Answer = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

/// Until it is told otherwise it gives each step the [`usual`] answer.
pub struct Script {
    server: Server,
    answers: Arc<Mutex<HashMap<&'static str, Answer>>>,
    pub scratch: Scratch,
}

impl Script {
    pub fn new() -> Self {
        let answers = Arc::<Mutex<HashMap<_, Answer>>>::default();
        let shared = Arc::clone(&answers);
        let server = Server::start(move |request| {
            let answer = shared.lock().get(step(request)).cloned();
            answer.map_or_else(|| usual(request), |answer| answer(request))
        });
        Self { server, answers, scratch: Scratch::new() }
    }

    pub fn on(
        &self,
        step: &'static str,
        answer: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) {
        self.answers.lock().insert(step, Arc::new(answer));
    }

    pub fn says(&self, step: &'static str, text: impl ToString) {
        let reply = Reply::text(text);
        self.on(step, move |_| reply.clone());
    }

    pub fn mend(&self) {
        self.answers.lock().clear();
    }

    /// Holds the first call to a step until the gate is opened.
    pub fn hold(&self, step: &'static str) -> Arc<Gate> {
        let gate = Arc::new(Gate::default());
        let own = Arc::clone(&gate);
        self.on(step, move |request| {
            if !own.is_reached.swap(true, Ordering::SeqCst) {
                wait_until("the gate opens", || own.is_open.load(Ordering::SeqCst));
            }
            usual(request)
        });
        gate
    }

    pub fn requests(&self) -> Vec<Request> {
        self.server.requests()
    }

    pub fn calls(&self, to: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| step(request) == to).collect()
    }

    #[track_caller]
    pub fn last(&self, to: &str) -> Request {
        self.calls(to).pop().unwrap_or_else(|| panic!("`{to}` was not called"))
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn endpoint(&self, model: &str) -> Endpoint {
        endpoint(&self.url(), model)
    }

    /// Settings as a file has them, with this server as the LLM.
    pub fn config(&self, settings: Value) -> Config {
        let mut config = config(settings);
        config.llm = Some(self.endpoint("scripted"));
        config
    }

    pub fn open(&self) -> Memory {
        self.open_with(json!({}))
    }

    pub fn open_with(&self, settings: Value) -> Memory {
        self.scratch.open(options(self.config(settings)))
    }

    /// With background threads on short intervals.
    pub fn open_busy(&self) -> Memory {
        let brisk = json!({ "interval_time": 0.01 });
        let operations = json!({ "consolidate_memory": brisk, "reflect_and_reconsolidate": brisk });
        self.scratch
            .open(options(self.config(json!({ "operations": operations }))).background(true))
    }
}

#[derive(Default)]
pub struct Gate {
    is_reached: AtomicBool,
    is_open: AtomicBool,
}

impl Gate {
    pub fn reached(&self) {
        wait_until("the call is made", || self.is_reached.load(Ordering::SeqCst));
    }

    pub fn open(&self) {
        self.is_open.store(true, Ordering::SeqCst);
    }
}

pub fn endpoint(url: &str, model: &str) -> Endpoint {
    Endpoint::new(Provider::OpenAi, model).url(url).max_retries(0)
}

pub fn config(settings: Value) -> Config {
    serde_json::from_value(settings).unwrap()
}

pub fn options(config: Config) -> Options {
    Options::new().model("none").background(false).config(config)
}

fn step(request: &Request) -> &str {
    match request.path.rsplit('/').next() {
        Some("embeddings") => EMBED,
        Some("rerank") => RERANK,
        _ => request.schema_name().unwrap_or(CHAT),
    }
}

/// Keeps every message, makes a fact of each sentence, and has no verdicts or insights.
pub fn usual(request: &Request) -> Reply {
    let messages = (1..).zip(shown(request));
    let items: Vec<_> = match step(request) {
        CHAT => return Reply::text("Noted, thank you."),
        EMBED => return vectors(request, 64),
        FILTER => messages.map(|(n, _)| json!({ "n": n, "score": 3 })).collect(),
        OBSERVE | OBSERVE_DATED => {
            let facts = |(n, text): (usize, String)| {
                let fact = |it: &str| json!({ "n": n, "quote": it.trim(), "fact": it.trim() });
                remanent_text::sentences(&text).map(fact).collect::<Vec<_>>()
            };
            messages.flat_map(facts).collect()
        }
        _ => Vec::new(),
    };
    Reply::text(Value::from(items))
}

pub fn vectors(request: &Request, dimensions: usize) -> Reply {
    Reply::vectors(request.inputs().into_iter().map(|it| bag_of_words(it, dimensions)).collect())
}

/// Counts a text's terms by their hashes.
pub fn bag_of_words(text: &str, dimensions: usize) -> Vec<f32> {
    let mut vector = vec![0.01; dimensions];
    for term in remanent_text::terms(text) {
        vector[term.bytes().fold(7, |sum, byte| (sum * 31 + byte as usize) % 8191) % dimensions] +=
            1.0;
    }
    vector
}

pub fn input(request: &Request) -> Value {
    serde_json::from_str(request.last_turn()).unwrap_or_default()
}

/// The texts of the messages or facts that a step is given.
pub fn shown(request: &Request) -> Vec<String> {
    let input = input(request);
    let items = input["messages"].as_array().or(input["facts"].as_array()).into_iter().flatten();
    items.filter_map(|item| Some(item["text"].as_str().or(item.as_str())?.to_owned())).collect()
}

#[track_caller]
pub fn assert_language(request: &Request, is_chinese: bool) {
    let has_chinese = request.system().contains(remanent_text::is_unspaced);
    assert_eq!(has_chinese, is_chinese, "{}", request.system());
}

/// Adds Ana's messages, a second apart from `at` and each with its text as its id, and settles.
pub fn tell(memory: &Memory, at: &str, texts: &[&str]) -> Vec<Notice> {
    let said = |(n, text): (usize, &&str)| note(text, text).time(time(&format!("{at}:{n:02}Z")));
    memory.add(texts.iter().enumerate().map(said)).unwrap();
    settle(memory)
}

/// Leaves out the notice that there is no embedding model.
pub fn settle(memory: &Memory) -> Vec<Notice> {
    let notices = memory.settle(None).unwrap().into_iter();
    notices.filter(|notice| notice.kind != NoticeKind::KeywordsOnly).collect()
}

pub fn kinds(notices: &[Notice]) -> Vec<NoticeKind> {
    notices.iter().map(|notice| notice.kind).collect()
}

pub fn current(memory: &Memory, user: &str) -> Vec<String> {
    let facts = memory.facts(&FactQuery::new(user).limit(1000)).unwrap().items;
    facts.into_iter().map(|fact| fact.text).collect()
}

/// Ana's fact or insight with this text, current or not.
#[track_caller]
pub fn fact(memory: &Memory, text: &str) -> Fact {
    let kinds = [FactKind::Observation, FactKind::Manual, FactKind::Insight];
    let facts = memory.facts(&FactQuery::new("ana").all(true).kinds(kinds)).unwrap().items;
    let found = facts.iter().find(|fact| fact.text == text).cloned();
    found.unwrap_or_else(|| panic!("no `{text}` in {facts:#?}"))
}

pub fn profile(memory: &Memory) -> Vec<String> {
    memory.profile("ana").unwrap().into_iter().map(|insight| insight.text).collect()
}

/// Of one of Ana's messages.
pub fn outcome(memory: &Memory, id: &str) -> Outcome {
    let id = MessageId::new("default", id);
    memory.outcomes("ana", &[id]).unwrap().remove(0)
}

pub fn unfinished(memory: &Memory) -> Vec<String> {
    memory.unfinished(None).unwrap().into_iter().map(|outcome| outcome.id).collect()
}

pub fn cost(memory: &Memory, step: &str) -> StepCost {
    memory.costs().into_iter().find(|cost| cost.step == step).unwrap_or_default()
}

/// The text that an operation gives for Ana.
#[track_caller]
pub fn run(memory: &Memory, operation: &str, arguments: Value) -> String {
    let answer = memory.run_operation("ana", operation, arguments).unwrap();
    answer.result.as_str().unwrap_or_default().into()
}

pub fn recalled(memory: &Memory, query: &str) -> Vec<String> {
    memory.recall(&Query::new("ana", query)).unwrap().hits.into_iter().map(|hit| hit.text).collect()
}
