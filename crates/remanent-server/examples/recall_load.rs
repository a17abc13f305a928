//! Compares recall over HTTP with the library's own, and times it beside a bulk import.
//!
//! Usage: `recall_load DIR [SECONDS]`, on a folder that `remanent eval` reads.

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use remanent::internal::keys;
use remanent::{Memory, Query};
use remanent_server::{Server, Settings};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const CLIENTS: usize = 32;
const ROUNDS: usize = 3;

struct Question {
    query: Query,
    body: Vec<u8>,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("usage: recall_load DIR [SECONDS]")?;
    let span = Duration::from_secs(arguments.next().map_or(Ok(5), |it| it.parse())?);
    let messages = fs::read(Path::new(&folder).join("messages.jsonl"))?;
    let questions = read_questions(&Path::new(&folder).join("questions.jsonl"))?;

    let scratch = tempfile::tempdir()?;
    let memory = Memory::open(scratch.path().join("memory.db"))?;
    if let Some(notice) = memory.import_from(&messages[..], None)?.notices.first() {
        return Err(notice.to_string().into());
    }
    questions.iter().step_by(20).try_for_each(|it| memory.recall(&it.query).map(drop))?;
    let mut settings = Settings::default();
    settings.listen = "127.0.0.1:0".into();
    let server = Server::bind(memory.clone(), settings)?;
    let (address, key) = (server.address(), keys(&memory).create("", false)?.1);
    thread::spawn(|| server.run());

    let library = || Ok(|question: &Question| Ok(memory.recall(&question.query).map(drop)?));
    let http = || {
        let mut client = Client::connect(address, &key)?;
        Ok(move |question: &Question| client.post("/v1/recall", &question.body))
    };
    let wait = || {
        thread::sleep(span);
        Ok(())
    };
    // Alternate the two, so that background noise affects both equally.
    for _ in 0..ROUNDS {
        let own = load(CLIENTS, &questions, library, wait)?;
        let served = load(CLIENTS, &questions, http, wait)?;
        println!("library: {own}\nHTTP:    {served}");
        println!("HTTP has {:.0}% of the throughput", 100.0 * served.rate() / own.rate());
    }

    for clients in [CLIENTS, 1] {
        let alone = load(clients, &questions, http, wait)?;
        // Import into another tenant, so that the queried data does not change.
        let key = keys(&memory.tenant(&format!("beside-{clients}"))?).create("", false)?.1;
        let import = || Client::connect(address, &key)?.post("/v1/import", &messages);
        let beside = thread::scope(|scope| {
            // Imports yield to recall, so this one is not expected to finish under load.
            let import = scope.spawn(import);
            let beside = load(clients, &questions, http, || wait().and(wait()));
            if import.is_finished() {
                return Err("the import ended too soon: give fewer SECONDS".into());
            }
            import.join().map_err(|_| "the import panicked")?.and(beside)
        })?;
        println!("{clients} alone: {alone}\n{clients} beside an import: {beside}");
        println!("the import makes p95 {:.2} times as long", beside.at(0.95) / alone.at(0.95));
    }
    Ok(())
}

fn read_questions(path: &Path) -> Result<Vec<Question>> {
    let read = |line: &str| {
        let fields: Value = serde_json::from_str(line)?;
        let named = fields["user"].as_str().zip(fields["question"].as_str());
        let (user, text) = named.ok_or("a line lacks `user` or `question`")?;
        let body = json!({ "user": user, "query": text }).to_string().into_bytes();
        Ok(Question { query: Query::new(user, text), body })
    };
    fs::read_to_string(path)?.lines().map(read).collect()
}

/// Runs `clients` threads that send queries back to back until `meanwhile` returns.
fn load<Ask: FnMut(&Question) -> Result<()>>(
    clients: usize,
    questions: &[Question],
    connect: impl Fn() -> Result<Ask> + Sync,
    meanwhile: impl FnOnce() -> Result<()>,
) -> Result<Timings> {
    let (is_over, started) = (AtomicBool::new(false), Instant::now());
    let client = |number: usize| -> Result<Vec<f64>> {
        let mut ask = connect()?;
        let own = questions.iter().cycle().skip(number * questions.len() / clients).step_by(7);
        let timed = |question| {
            let asked = Instant::now();
            ask(question).map(|()| asked.elapsed().as_secs_f64() * 1000.0)
        };
        own.take_while(|_| !is_over.load(Ordering::Relaxed)).map(timed).collect()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..clients).map(|it| scope.spawn(move || client(it))).collect();
        let done = meanwhile();
        is_over.store(true, Ordering::Relaxed);
        let mut milliseconds = Vec::new();
        for thread in threads {
            milliseconds.extend(thread.join().map_err(|_| "a client panicked")??);
        }
        milliseconds.sort_by(f64::total_cmp);
        done.map(|()| Timings { milliseconds, took: started.elapsed() })
    })
}

struct Timings {
    /// Sorted in ascending order.
    milliseconds: Vec<f64>,
    took: Duration,
}

impl Timings {
    fn rate(&self) -> f64 {
        self.milliseconds.len() as f64 / self.took.as_secs_f64()
    }

    fn at(&self, share: f64) -> f64 {
        let place = (self.milliseconds.len() as f64 * share) as usize;
        self.milliseconds.get(place).copied().unwrap_or(f64::NAN)
    }
}

impl std::fmt::Display for Timings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (rate, median, tail) = (self.rate(), self.at(0.5), self.at(0.95));
        write!(f, "{rate:.0} a second, p50 {median:.1} ms, p95 {tail:.1} ms")
    }
}

/// A minimal HTTP client, because the clients share the CPU with the server.
struct Client {
    stream: BufReader<TcpStream>,
    key: String,
}

impl Client {
    fn connect(address: SocketAddr, key: &str) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream: BufReader::new(stream), key: key.into() })
    }

    fn post(&mut self, path: &str, body: &[u8]) -> Result<()> {
        let (key, length) = (&self.key, body.len());
        let head = format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {key}\r\ncontent-length: {length}\r\n\r\n"
        );
        self.stream.get_mut().write_all(&[head.as_bytes(), body].concat())?;
        let mut head = String::new();
        while self.stream.read_line(&mut head)? > "\r\n".len() {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut reply = vec![0; length.ok_or("the reply has no length")?.parse()?];
        self.stream.read_exact(&mut reply)?;
        if head.starts_with("HTTP/1.1 200") {
            Ok(())
        } else {
            Err(String::from_utf8(reply)?.into())
        }
    }
}
