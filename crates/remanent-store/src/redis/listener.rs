//! Hints for watchers, pushed over pub/sub. All the watchers of a handle share one subscription.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use redis::{Connection, RedisResult, Value};

use super::client::Client;
use crate::subscribers::Subscribers;
use crate::{Error, Result, Watch};

/// After this long without a message, the server is pinged.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// While there is no subscription, watchers are told to poll this often.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_POLLS_BETWEEN_ATTEMPTS: u32 = 40;

/// Runs a thread for as long as anyone watches.
pub struct Listener {
    client: Arc<Client>,
    /// Each message on it is a partition's name.
    pub channel: String,
    subscribers: Arc<Subscribers>,
    /// Whether the thread runs. It is locked while a watcher is added.
    listening: Mutex<bool>,
}

impl Listener {
    pub fn new(client: Arc<Client>, channel: String) -> Arc<Self> {
        Arc::new(Self {
            client,
            channel,
            subscribers: Arc::default(),
            listening: Mutex::new(false),
        })
    }

    pub fn watch(self: &Arc<Self>, name: Vec<u8>) -> Result<Box<dyn Watch>> {
        let mut listening = self.listening.lock();
        if !*listening {
            let listener = self.clone();
            thread::Builder::new()
                .name("remanent-redis-listener".to_owned())
                .spawn(move || listener.run())
                .map_err(|error| Error::Backend(format!("cannot start a thread: {error}")))?;
            *listening = true;
        }
        Ok(self.subscribers.add(name, self.clone()))
    }

    fn run(&self) {
        let mut failures = 0;
        while self.keep_running() {
            match self.subscribe() {
                Some(mut connection) => {
                    failures = 0;
                    // For whatever was published while nobody listened.
                    self.subscribers.hint_all();
                    if self.listen(&mut connection).is_ok() {
                        return;
                    }
                }
                None => failures += 1,
            }
            for _ in 0..failures.clamp(1, MAX_POLLS_BETWEEN_ATTEMPTS) {
                self.subscribers.hint_all();
                thread::sleep(POLL_INTERVAL);
            }
        }
    }

    /// A Cluster passes each message to every node, so any will do.
    fn subscribe(&self) -> Option<Connection> {
        let mut connection = self.client.connect_to_any()?;
        redis::cmd("SUBSCRIBE").arg(&self.channel).exec(&mut connection).ok()?;
        connection.set_read_timeout(Some(HEARTBEAT)).ok()?;
        Some(connection)
    }

    /// Passes messages on until the connection fails, or nobody watches.
    fn listen(&self, connection: &mut Connection) -> RedisResult<()> {
        let mut subscription = connection.as_pubsub();
        while self.keep_running() {
            match subscription.get_message() {
                Ok(message) => self.subscribers.hint(message.get_payload_bytes()),
                Err(error) if error.is_timeout() => drop(subscription.ping::<Value>()?),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// After `false` the thread must end, as the next watcher starts another.
    fn keep_running(&self) -> bool {
        let mut listening = self.listening.lock();
        *listening = !self.subscribers.is_empty();
        *listening
    }
}
