//! A stand-in for a bad network, between a store and the test's own server.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use parking_lot::Mutex;
use remanent_testkit::servers::RedisServer;

/// What happens to the next request. Either way, the store's connection is cut.
pub enum Mishap {
    /// The server runs it, and then the function is called.
    LoseReply(Box<dyn FnOnce() + Send>),
    /// It is kept back until [`Relay::deliver_late`].
    Delay,
}

#[derive(Default)]
struct State {
    next: Mutex<Option<Mishap>>,
    delayed: Mutex<Vec<u8>>,
    round_trips: AtomicUsize,
}

pub struct Relay {
    pub url: String,
    server: String,
    state: Arc<State>,
}

impl Relay {
    /// It carries requests and replies that are small enough to arrive whole.
    pub fn to(server: &RedisServer) -> Self {
        let url = server.url();
        let server = url["redis://".len()..url.find('?').unwrap()].to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = url.replace(&server, &listener.local_addr().unwrap().to_string());
        let relay = Self { url, server: server.clone(), state: Arc::default() };
        let state = relay.state.clone();
        thread::spawn(move || {
            for store in listener.incoming().flatten() {
                let (state, server) = (state.clone(), TcpStream::connect(&server).unwrap());
                thread::spawn(move || carry(&state, store, server));
            }
        });
        relay
    }

    pub fn plan(&self, mishap: Mishap) {
        *self.state.next.lock() = Some(mishap);
    }

    /// Gives the server the request that was kept back, and waits for it to be run.
    pub fn deliver_late(&self) {
        let mut server = TcpStream::connect(&self.server).unwrap();
        server.write_all(&self.state.delayed.lock()).unwrap();
        assert_eq!(receive(&mut server).unwrap()[0], b'$', "the request was refused");
    }

    pub fn round_trips(&self, during: impl FnOnce()) -> usize {
        self.state.round_trips.store(0, SeqCst);
        during();
        self.state.round_trips.load(SeqCst)
    }
}

fn carry(state: &State, mut store: TcpStream, mut server: TcpStream) -> Option<()> {
    loop {
        let request = receive(&mut store)?;
        state.round_trips.fetch_add(1, SeqCst);
        let mishap = state.next.lock().take();
        if let Some(Mishap::Delay) = mishap {
            *state.delayed.lock() = request;
            return store.shutdown(Shutdown::Both).ok();
        }
        server.write_all(&request).ok()?;
        let reply = receive(&mut server)?;
        if let Some(Mishap::LoseReply(then)) = mishap {
            then();
            return store.shutdown(Shutdown::Both).ok();
        }
        store.write_all(&reply).ok()?;
    }
}

fn receive(from: &mut TcpStream) -> Option<Vec<u8>> {
    let mut bytes = vec![0; 1 << 16];
    let length = from.read(&mut bytes).ok().filter(|&length| length > 0)?;
    bytes.truncate(length);
    Some(bytes)
}
