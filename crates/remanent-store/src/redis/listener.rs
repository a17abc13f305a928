//! Hints for watchers, pushed over pub/sub. All the watchers of a handle share one subscription.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use redis::{Connection, RedisResult, Value};

use super::client::Client;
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
    watchers: Mutex<Watchers>,
}

#[derive(Default)]
struct Watchers {
    by_name: HashMap<Vec<u8>, HashMap<u64, SyncSender<()>>>,
    last_id: u64,
    listening: bool,
}

impl Listener {
    pub fn new(client: Arc<Client>, channel: String) -> Arc<Self> {
        Arc::new(Self { client, channel, watchers: Mutex::default() })
    }

    pub fn watch(self: &Arc<Self>, name: Vec<u8>) -> Result<Box<dyn Watch>> {
        let mut watchers = self.watchers.lock();
        if !watchers.listening {
            let listener = self.clone();
            thread::Builder::new()
                .name("remanent-redis-listener".to_owned())
                .spawn(move || listener.run())
                .map_err(|error| Error::Backend(format!("cannot start a thread: {error}")))?;
            watchers.listening = true;
        }
        watchers.last_id += 1;
        let (id, (sender, hints)) = (watchers.last_id, sync_channel(1));
        watchers.by_name.entry(name.clone()).or_default().insert(id, sender);
        Ok(Box::new(Watcher { listener: self.clone(), name, id, hints }))
    }

    fn run(&self) {
        let mut failures = 0;
        while self.keep_running() {
            match self.subscribe() {
                Some(mut connection) => {
                    failures = 0;
                    // For whatever was published while nobody listened.
                    self.hint_all();
                    if self.listen(&mut connection).is_ok() {
                        return;
                    }
                }
                None => failures += 1,
            }
            for _ in 0..failures.clamp(1, MAX_POLLS_BETWEEN_ATTEMPTS) {
                self.hint_all();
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
                Ok(message) => {
                    let watchers = self.watchers.lock();
                    watchers.by_name.get(message.get_payload_bytes()).into_iter().for_each(hint);
                }
                Err(error) if error.is_timeout() => drop(subscription.ping::<Value>()?),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// After `false` the thread must end, as the next watcher starts another.
    fn keep_running(&self) -> bool {
        let mut watchers = self.watchers.lock();
        watchers.listening = !watchers.by_name.is_empty();
        watchers.listening
    }

    fn hint_all(&self) {
        self.watchers.lock().by_name.values().for_each(hint);
    }
}

fn hint(watchers: &HashMap<u64, SyncSender<()>>) {
    for watcher in watchers.values() {
        // A full channel already holds a hint.
        let _ = watcher.try_send(());
    }
}

struct Watcher {
    listener: Arc<Listener>,
    name: Vec<u8>,
    id: u64,
    hints: Receiver<()>,
}

impl Watch for Watcher {
    fn wait(&mut self, timeout: Duration) -> bool {
        self.hints.recv_timeout(timeout).is_ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut watchers = self.listener.watchers.lock();
        if let Some(same_name) = watchers.by_name.get_mut(&self.name) {
            same_name.remove(&self.id);
            if same_name.is_empty() {
                watchers.by_name.remove(&self.name);
            }
        }
    }
}
