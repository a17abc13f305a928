//! What the tests share.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use parking_lot::Mutex;
use remanent::{
    ErrorKind, Memory, Message, MessageQuery, NewMessage, NoticeKind, Options, Query, Recalled,
    Time,
};
use remanent_models::{Error, LoadOptions, LocalEmbedder, LocalReranker};
use tempfile::TempDir;

pub const MINILM: &str = remanent_models::DEFAULT_EMBEDDER;
pub const E5: &str = "e5-small-v2";
pub const MULTILINGUAL: &str = "paraphrase-multilingual-MiniLM-L12-v2";
pub const RERANKER: &str = remanent_models::DEFAULT_RERANKER;

/// Leaves the test if one of these models cannot be had. In CI it fails instead.
macro_rules! need {
    ($($model:expr),+) => {
        if $(!$crate::support::is_available($model))||+ {
            return;
        }
    };
}
pub(crate) use need;

pub fn is_available(model: &'static str) -> bool {
    static KNOWN: LazyLock<Mutex<HashMap<&str, Result<(), String>>>> =
        LazyLock::new(Mutex::default);
    let load = || {
        let loaded = match model {
            RERANKER => LocalReranker::load(model, &LoadOptions::default()).map(drop),
            _ => LocalEmbedder::load(model, &LoadOptions::default()).map(drop),
        };
        match loaded {
            Err(error @ Error::Unavailable { .. }) if env::var_os("CI").is_none() => {
                Err(error.to_string())
            }
            Err(error) => panic!("{error}"),
            Ok(()) => Ok(()),
        }
    };
    let known = KNOWN.lock().entry(model).or_insert_with(load).clone();
    // The test harness would hide `eprintln!`.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    known.map_err(|cause| writeln!(io::stderr().lock(), "skipped {test}: {cause}").unwrap()).is_ok()
}

/// A store in a folder of its own. Each handle stands for another process.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("memory.db")
    }

    pub fn open(&self, options: Options) -> Memory {
        options.open(self.path()).unwrap()
    }

    /// A handle that embeds only when it is told to.
    pub fn with_model(&self, model: &str) -> Memory {
        self.open(Options::new().model(model).background(false))
    }

    pub fn keywords(&self) -> Memory {
        self.with_model("none")
    }

    /// A handle that reads facts with the fact model, and embeds nothing.
    pub fn reading(&self) -> Memory {
        self.open(Options::new().model("none").fact_model(MINILM).background(false))
    }

    /// Whether any file has these bytes. Drop every handle first: closing a file drops SQLite's locks.
    pub fn holds(&self, text: &str) -> bool {
        let files = fs::read_dir(self.0.path()).unwrap();
        files.map(|file| fs::read(file.unwrap().path()).unwrap()).any(|bytes| {
            bytes.windows(text.len()).any(|window| window.eq_ignore_ascii_case(text.as_bytes()))
        })
    }
}

/// Everyday notes, on subjects that no test asks about.
const FILLER: [&str; 12] = [
    "The recycling goes out on alternate mornings.",
    "I should repaint the hallway ceiling.",
    "Our printer keeps jamming on thick envelopes.",
    "Finished the crossword without any hints.",
    "The bus was so crowded that I walked instead.",
    "My umbrella turned inside out in the wind.",
    "Watched a documentary about glaciers.",
    "The spreadsheet for the quarterly budget is nearly done.",
    "I sewed a button back onto my grey coat.",
    "The lift in our building is noisy again.",
    "Tidied the drawer full of old cables.",
    "I need new laces for my boots.",
];

/// `count` notes of Ana's, four to a conversation, all in January 2023.
pub fn filler(count: usize) -> Vec<NewMessage> {
    let note = |n: usize| {
        let text = format!("{} {}", FILLER[n % 12], FILLER[(n + 1 + n / 12) % 12]);
        NewMessage::new("ana", text)
            .id(format!("filler-{n}"))
            .conversation(format!("filler-{}", n / 4))
            .time(time(&format!("2023-01-{:02}T12:00Z", 1 + n / 4 % 28)))
    };
    (0..count).map(note).collect()
}

/// About `bytes` of everyday notes as one text.
pub fn padding(bytes: usize) -> String {
    let mut text = String::new();
    for sentence in FILLER.iter().cycle() {
        if text.len() + sentence.len() >= bytes {
            break;
        }
        text.extend([sentence, " "]);
    }
    text
}

/// One of Ana's messages.
pub fn note(id: &str, text: &str) -> NewMessage {
    NewMessage::new("ana", text).id(id)
}

/// Adds messages and embeds them.
pub fn remember(memory: &Memory, messages: impl IntoIterator<Item = NewMessage>) {
    memory.add(messages).unwrap();
    memory.settle(None).unwrap();
}

pub fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// A question to Ana's memory.
pub fn ask(text: &str) -> Query {
    Query::new("ana", text)
}

/// The ids of the messages among the hits, best first.
pub fn found(memory: &Memory, query: &Query) -> Vec<String> {
    let query = query.clone().kind(remanent::HitKind::Message);
    let recalled = memory.recall(&query).unwrap();
    assert!(!notices(&recalled).contains(&NoticeKind::SearchUnavailable), "{:?}", recalled.notices);
    recalled.hits.into_iter().map(|hit| hit.id).collect()
}

/// The hits' ids, in alphabetical order.
pub fn found_set(memory: &Memory, query: &Query) -> Vec<String> {
    let mut ids = found(memory, query);
    ids.sort();
    ids
}

/// The id of Ana's best message for `text`, or nothing.
pub fn best(memory: &Memory, text: &str) -> String {
    found(memory, &ask(text)).into_iter().next().unwrap_or_default()
}

pub fn notices(recalled: &Recalled) -> Vec<NoticeKind> {
    recalled.notices.iter().map(|notice| notice.kind).collect()
}

/// Every page of a listing.
pub fn listed(memory: &Memory, mut listing: MessageQuery) -> Vec<Message> {
    let mut all = Vec::new();
    loop {
        let page = memory.messages(&listing).unwrap();
        all.extend(page.items);
        match page.next {
            Some(next) => listing = listing.cursor(next),
            None => return all,
        }
    }
}

pub fn messages(memory: &Memory, user: &str) -> Vec<Message> {
    listed(memory, MessageQuery::new(user))
}

pub fn texts(memory: &Memory, user: &str) -> Vec<String> {
    messages(memory, user).into_iter().map(|message| message.text).collect()
}

pub fn exported(memory: &Memory, user: Option<&str>) -> String {
    let mut bytes = Vec::new();
    memory.export(user, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// What [`Memory::check`] finds wrong.
pub fn ailments(memory: &Memory) -> Vec<String> {
    let checks = memory.check().unwrap().into_iter();
    checks.filter(|check| !check.healthy).map(|check| check.detail).collect()
}

#[track_caller]
pub fn assert_healthy(memory: &Memory) {
    assert_eq!(ailments(memory), [""; 0]);
}

/// Asserts that the input was refused, with a message that has `naming`.
#[track_caller]
pub fn assert_refused<T>(result: remanent::Result<T>, naming: &str) {
    let Err(error) = result else { panic!("accepted, where {naming} is at fault") };
    assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    assert!(error.to_string().contains(naming), "{error}");
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
