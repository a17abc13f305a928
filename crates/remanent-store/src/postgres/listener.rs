//! `LISTEN`, on one connection for all of a store's watchers.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::connector::{Connector, no_thread};
use super::names::quoted;
use crate::{Result, Watch};

const RECONNECT_EVERY: Duration = Duration::from_millis(250);

/// Each watcher's channel, by topic and then by watcher number.
type Subscribers = Mutex<HashMap<i64, HashMap<u64, SyncSender<()>>>>;

/// Listens for as long as the store or any of its watchers lives.
pub struct Listener {
    subscribers: Arc<Subscribers>,
    next_number: Mutex<u64>,
    events: Sender<Event>,
}

enum Event {
    Disconnected,
    Stop,
}

impl Listener {
    pub fn start(connector: &Arc<Connector>) -> Result<Arc<Self>> {
        let (events, received) = mpsc::channel();
        let subscribers = Arc::<Subscribers>::default();
        let listener = Arc::new(Self { subscribers, next_number: Mutex::new(0), events });
        let (connector, subscribers) =
            (Arc::clone(connector), Arc::downgrade(&listener.subscribers));
        let events = listener.events.clone();
        thread::Builder::new()
            .name("remanent-listen".to_owned())
            .spawn(move || keep_listening(&connector, &subscribers, &events, &received))
            .map_err(no_thread)?;
        Ok(listener)
    }

    /// It need not wait for the connection, since everyone gets a hint once that is listening.
    pub fn subscribe(self: &Arc<Self>, topic: i64) -> Subscription {
        let (sender, hints) = mpsc::sync_channel(1);
        let mut next_number = self.next_number.lock();
        *next_number += 1;
        self.subscribers.lock().entry(topic).or_default().insert(*next_number, sender);
        Subscription { listener: Arc::clone(self), topic, number: *next_number, hints }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.events.send(Event::Stop);
    }
}

fn keep_listening(
    connector: &Connector,
    subscribers: &Weak<Subscribers>,
    events: &Sender<Event>,
    received: &Receiver<Event>,
) {
    let listen = format!("LISTEN {}", quoted(&connector.settings().schema));
    loop {
        let (notified, events) = (subscribers.clone(), events.clone());
        let connection = connector.connect_with(move |payload| match payload.map(str::parse) {
            Some(Ok(topic)) => notify(&notified, Some(topic)),
            Some(Err(_)) => {}
            None => _ = events.send(Event::Disconnected),
        });
        let listening = connection.and_then(|mut open| open.script(&listen).map(|()| open)).ok();
        // Something may have been missed. While there is no connection, this makes readers poll.
        notify(subscribers, None);
        while listening.as_ref().is_some_and(|connection| connection.is_usable()) {
            if !matches!(received.recv(), Ok(Event::Disconnected)) {
                return;
            }
        }
        match received.recv_timeout(RECONNECT_EVERY) {
            Ok(Event::Disconnected) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Event::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// Gives a hint to the watchers of one topic, or of all.
fn notify(subscribers: &Weak<Subscribers>, topic: Option<i64>) {
    let Some(subscribers) = subscribers.upgrade() else { return };
    let subscribers = subscribers.lock();
    // A full channel already holds a hint.
    let notify_each = |watchers: &HashMap<u64, SyncSender<()>>| {
        watchers.values().for_each(|sender| _ = sender.try_send(()));
    };
    match topic {
        Some(topic) => subscribers.get(&topic).into_iter().for_each(notify_each),
        None => subscribers.values().for_each(notify_each),
    }
}

/// One watcher.
pub struct Subscription {
    listener: Arc<Listener>,
    topic: i64,
    number: u64,
    hints: Receiver<()>,
}

impl Watch for Subscription {
    fn wait(&mut self, timeout: Duration) -> bool {
        self.hints.recv_timeout(timeout).is_ok()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut subscribers = self.listener.subscribers.lock();
        let watchers = subscribers.entry(self.topic).or_default();
        watchers.remove(&self.number);
        if watchers.is_empty() {
            subscribers.remove(&self.topic);
        }
    }
}
