//! Measures a space beside AG2's own store, on one Redis. `benchmarks/files/run` runs it.

use std::collections::BTreeMap;
use std::error::Error;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use remanent_store::files::{Ag2Files, Expect, FileLimits, FilePath, FileStore, Space};
use remanent_testkit::servers::{RedisServer, RedisSetup, ag2_python};

const LIMITS: FileLimits = FileLimits { file_bytes: 64 << 20, path_bytes: 4096 };
const AG2_PREFIX: &str = "ag2:knowledge";
const FOLDERS: usize = 10_000;
const FILES_IN_A_FOLDER: usize = 10;
const CONTENT: [u8; 1000] = [b'x'; 1000];
/// How long each operation is repeated for.
const SAMPLE: Duration = Duration::from_secs(3);
/// Before each watched write, so that it finds the watcher idle, at any point of its polling.
const LONGEST_PAUSE_MS: u64 = 500;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let script = env::args().nth(1).ok_or("give the path of ag2_side.py")?;
    let setup = RedisSetup { settings: "appendonly no", ..RedisSetup::default() };
    let server = RedisServer::start(setup).ok_or("Redis is not installed")?;
    let url = server.url();
    let space = Space::new(remanent_store::open(&url)?, "default", "default", LIMITS);
    let shared = Ag2Files::open(&url, AG2_PREFIX, LIMITS)?;
    for number in 0..FOLDERS * FILES_IN_A_FOLDER {
        let path = path(number / FILES_IN_A_FOLDER, number % FILES_IN_A_FOLDER);
        space.write(&path, &CONTENT, Expect::Anything)?;
        shared.write(&path, &CONTENT, Expect::Anything)?;
    }

    let mut python = Command::new(ag2_python().ok_or("AG2 is not installed")?);
    python.args([&script, url.split('?').next().unwrap_or_default(), AG2_PREFIX]);
    python.args([FOLDERS, CONTENT.len(), SAMPLE.as_secs() as usize].map(|it| it.to_string()));
    let report = python.stderr(Stdio::inherit()).output()?.stdout;
    let theirs: BTreeMap<String, f64> = serde_json::from_slice(&report)?;

    println!("| Median, in ms | AG2 | A space | Times faster | On AG2's keys | Times faster |");
    println!("|---|---|---|---|---|---|");
    for ((name, ours), (_, in_place)) in measure(&space)?.into_iter().zip(measure(&shared)?) {
        let theirs = theirs[name];
        let beside = |time: f64| format!("{:.3} | {:.1}", time * 1e3, theirs / time);
        println!("| {name} | {:.3} | {} | {} |", theirs * 1e3, beside(ours), beside(in_place));
    }
    Ok(())
}

/// The same operations, on the same paths, as `ag2_side.py`.
fn measure(files: &dyn FileStore) -> Outcome<Vec<(&'static str, f64)>> {
    let folder = |at| FilePath::new(&format!("/folders/{at}"));
    let write = |at| files.write(&path(at, 0), &CONTENT, Expect::Anything);
    let mut medians = vec![
        ("list", median(0, |at| Ok(files.list(&folder(at))?.len() == FILES_IN_A_FOLDER))?),
        ("missed exists", median(0, |at| Ok(!files.exists(&path(at, FILES_IN_A_FOLDER))?))?),
        ("write", median(0, |at| Ok(write(at)? > 0))?),
        ("read", median(0, |at| Ok(files.read(&path(at, 1), 0..u64::MAX)?.is_some()))?),
    ];

    let (mut watch, (tell, heard)) = (files.watch(&folder(0), None)?, mpsc::channel());
    thread::spawn(move || while watch.next(Duration::MAX).is_ok() && tell.send(()).is_ok() {});
    medians.push((
        "write, until heard",
        median(LONGEST_PAUSE_MS, |_| Ok(write(0)? > 0 && heard.recv().is_ok()))?,
    ));
    Ok(medians)
}

/// Seconds that `call` takes on a folder. It says whether the answer was right.
fn median(longest_pause_ms: u64, call: impl Fn(usize) -> Outcome<bool>) -> Outcome<f64> {
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < 11 || began.elapsed() < SAMPLE {
        thread::sleep(Duration::from_millis(fastrand::u64(..=longest_pause_ms)));
        let start = Instant::now();
        if !call(times.len() * 7919 % FOLDERS)? {
            return Err("a wrong answer".into());
        }
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64())
}

fn path(folder: usize, file: usize) -> FilePath {
    FilePath::new(&format!("/folders/{folder}/{file}.md"))
}
