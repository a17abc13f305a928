//! An HTTP server that answers as a closure says.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::{Reply, Request};

/// A model server on a free loopback port, with a thread for each connection. It stops on drop.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

struct Shared {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Mutex<Vec<Request>>,
    stopped: Mutex<bool>,
    stopping: Condvar,
}

impl Server {
    /// Starts to answer each request, whatever its path, with what `script` returns.
    ///
    /// # Panics
    ///
    /// If no port is free.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let address = listener.local_addr().expect("a bound address");
        let shared = Arc::new(Shared {
            script: Box::new(script),
            requests: Mutex::default(),
            stopped: Mutex::new(false),
            stopping: Condvar::new(),
        });
        let state = Arc::clone(&shared);
        let acceptor = thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !*state.stopped.lock()).flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || state.answer(stream));
            }
        });
        Self { address, shared, acceptor: Some(acceptor) }
    }

    /// The base URL, such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every request so far, answered or not, in the order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        *self.shared.stopped.lock() = true;
        self.shared.stopping.notify_all();
        // A connection wakes the acceptor, which then closes the port.
        if let (Ok(_), Some(acceptor)) = (TcpStream::connect(self.address), self.acceptor.take()) {
            let _ = acceptor.join();
        }
    }
}

impl Shared {
    fn answer(&self, mut stream: TcpStream) {
        let Some(mut request) = Request::read(&stream) else { return };
        {
            let mut requests = self.requests.lock();
            request.number = requests.len() + 1;
            requests.push(request.clone());
        }
        let reply = (self.script)(&request);
        let stall = reply.stall;
        self.pause(reply.delay);
        // A client that gave up is no fault of the script's.
        let _ = stream.write_all(&reply.into_bytes(&request));
        self.pause(stall);
    }

    fn pause(&self, time: Duration) {
        self.stopping.wait_while_for(&mut self.stopped.lock(), |stopped| !*stopped, time);
    }
}
