//! A stand-in for the hub on a loopback port, which fails to order.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};

use super::tiny::Files;

pub const MODEL: &str = "acme/tiny";
pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WEIGHTS: &str = "model.safetensors";

#[derive(Clone, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    Status(u16),
    /// Accepts a request and never answers.
    Silent,
    /// Names a commit that would lead out of the cache.
    BadCommit,
    /// Redirects every request to itself.
    Loop,
    /// Sends the weights with one byte changed.
    Corrupt,
    /// Sends half of the weights and hangs up.
    Cut,
    /// Sends half of the weights and goes quiet.
    Stall,
    /// Sends a third of the weights from where it is asked to start, and hangs up.
    Flaky,
    /// Answers every other request with 429.
    Limited,
    /// Refuses any request that has a token.
    ExpiredToken,
    /// Redirects requests for the weights to this host, as the real hub does.
    StoredAt(String),
}

pub struct Hub {
    pub url: String,
    pub fault: Mutex<Fault>,
    /// The head of each request, in lower case.
    pub requests: Mutex<Vec<String>>,
    files: Files,
}

impl Hub {
    pub fn start(files: Files) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let hub =
            Arc::new(Self { url, files, fault: Mutex::default(), requests: Mutex::default() });
        let server = Arc::clone(&hub);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = Arc::clone(&server);
                thread::spawn(move || server.answer(stream));
            }
        });
        hub
    }

    fn answer(&self, mut stream: TcpStream) -> std::io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let lowercase = head.to_lowercase();
        let number = {
            let mut requests = self.requests.lock();
            requests.push(lowercase.clone());
            requests.len()
        };
        let path = head.split(' ').nth(1).unwrap_or_default();
        let name = path.strip_prefix(&format!("/{MODEL}/resolve/main/")).unwrap_or_default();
        let fault = self.fault.lock().clone();
        let file = self.files.get(name);
        let mut body = file.cloned().unwrap_or_default();
        let etag = checksum(name, &body);
        let commit = if fault == Fault::BadCommit { "../../escaped" } else { COMMIT };

        let third = body.len().div_ceil(3);
        let range = lowercase.lines().find_map(|line| line.strip_prefix("range: bytes="));
        let start = range.filter(|_| matches!(fault, Fault::None | Fault::Flaky));
        let start = start.map(|range| range.trim_end_matches('-').parse::<usize>().unwrap());

        let (status, headers) = match &fault {
            Fault::Limited if number % 2 == 1 => {
                (429, "ratelimit: \"resolvers\";r=0;t=0\r\n".into())
            }
            Fault::ExpiredToken if lowercase.contains("bearer") => (401, String::new()),
            Fault::Silent => return stream.read(&mut [0]).map(drop),
            Fault::Status(status) => (*status, String::new()),
            Fault::Loop => (307, format!("location: {path}\r\n")),
            Fault::StoredAt(host) if name == WEIGHTS => {
                (302, format!("location: {host}{path}\r\nx-linked-etag: \"{etag}\"\r\n"))
            }
            _ if file.is_none() => (404, String::new()),
            _ if start >= Some(body.len()) => (416, String::new()),
            _ if start.is_some() => (206, String::new()),
            _ => (200, format!("etag: \"{etag}\"\r\n")),
        };
        body.drain(..if status < 300 { start.unwrap_or(0) } else { body.len() });
        let length = body.len();
        write!(stream, "HTTP/1.1 {status} Reason\r\n{headers}x-repo-commit: {commit}\r\n")?;
        write!(stream, "content-length: {length}\r\nconnection: close\r\n\r\n")?;
        if status >= 300 || head.starts_with("HEAD") {
            return Ok(());
        }
        match fault {
            Fault::Corrupt if name == WEIGHTS => body[length - 2] ^= 1,
            Fault::Cut | Fault::Stall if name == WEIGHTS => body.truncate(length / 2),
            Fault::Flaky if name == WEIGHTS => body.truncate(third),
            _ => {}
        }
        stream.write_all(&body)?;
        if fault == Fault::Stall { stream.read(&mut [0]).map(drop) } else { Ok(()) }
    }
}

pub fn checksum(name: &str, body: &[u8]) -> String {
    let hash = match name {
        WEIGHTS => digest(&SHA256, body),
        _ => digest(
            &SHA1_FOR_LEGACY_USE_ONLY,
            &[format!("blob {}\0", body.len()).as_bytes(), body].concat(),
        ),
    };
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
