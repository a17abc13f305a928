//! Stands between Remanent and the real server, to see its requests and to make them fail.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone)]
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub authorization: String,
    pub body: String,
}

/// A status and a body.
pub type Reply = (u16, String);
type Rule = Arc<dyn Fn(&Request) -> Option<Reply> + Send + Sync>;

pub struct Relay {
    pub url: String,
    rule: Arc<Mutex<Rule>>,
    seen: Arc<Mutex<Vec<Request>>>,
}

impl Request {
    pub fn send_to(&self, server: &str) -> Reply {
        super::exchange(server, &self.method, &self.path, &self.body)
    }
}

impl Relay {
    /// Passes everything on, until it is given a rule.
    pub fn to(server: &str, tls: Option<ServerConfig>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let pass: Rule = Arc::new(|_| None);
        let relay = Self { url, rule: Arc::new(Mutex::new(pass)), seen: Arc::default() };
        let (rule, seen, server) = (relay.rule.clone(), relay.seen.clone(), server.to_owned());
        let answer: Rule = Arc::new(move |request| {
            seen.lock().push(request.clone());
            let rule = rule.lock().clone();
            rule(request).or_else(|| Some(request.send_to(&server)))
        });
        let tls = tls.map(Arc::new);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, tls) = (answer.clone(), tls.clone());
                thread::spawn(move || match tls {
                    Some(tls) => serve(
                        StreamOwned::new(ServerConnection::new(tls).unwrap(), stream),
                        &answer,
                    ),
                    None => serve(stream, &answer),
                });
            }
        });
        relay
    }

    /// What `rule` answers is not passed on.
    pub fn answer(&self, rule: impl Fn(&Request) -> Option<Reply> + Send + Sync + 'static) {
        *self.rule.lock() = Arc::new(rule);
    }

    pub fn go_down(&self) {
        self.answer(|_| Some((503, String::new())));
    }

    pub fn come_back(&self) {
        self.answer(|_| None);
    }

    /// The requests since it was last asked.
    pub fn seen(&self) -> Vec<Request> {
        std::mem::take(&mut self.seen.lock())
    }
}

fn serve(stream: impl Read + Write, answer: &Rule) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> =
        (&mut stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let header =
        |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let mut body = vec![0; header("content-length: ").parse().unwrap_or(0)];
    stream.read_exact(&mut body)?;
    let mut start = head.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').map(String::from);
    let request = Request {
        method: start.next().unwrap(),
        path: start.next().unwrap(),
        authorization: header("authorization: ").into(),
        body: String::from_utf8(body).unwrap(),
    };
    let (status, body) = answer(&request).unwrap();
    let head = format!(
        "HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    stream.get_mut().write_all((head + &body).as_bytes())?;
    stream.get_mut().flush()
}
