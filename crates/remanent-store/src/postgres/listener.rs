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

/// Each watcher's topic and bell, by a number of its own.
type Bells = Mutex<HashMap<i64, HashMap<u64, SyncSender<()>>>>;

/// Listens for as long as the store or any of its watchers lives.
pub struct Listener {
    bells: Arc<Bells>,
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
        let bells = Arc::<Bells>::default();
        let listener = Arc::new(Self { bells, next_number: Mutex::new(0), events });
        let (connector, bells) = (Arc::clone(connector), Arc::downgrade(&listener.bells));
        let events = listener.events.clone();
        thread::Builder::new()
            .name("remanent-listen".to_owned())
            .spawn(move || keep_listening(&connector, &bells, &events, &received))
            .map_err(no_thread)?;
        Ok(listener)
    }

    /// It need not wait for the connection, since everyone gets a hint once that is listening.
    pub fn subscribe(self: &Arc<Self>, topic: i64) -> Subscription {
        let (bell, rings) = mpsc::sync_channel(1);
        let mut next_number = self.next_number.lock();
        *next_number += 1;
        self.bells.lock().entry(topic).or_default().insert(*next_number, bell);
        Subscription { listener: Arc::clone(self), topic, number: *next_number, rings }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.events.send(Event::Stop);
    }
}

fn keep_listening(
    connector: &Connector,
    bells: &Weak<Bells>,
    events: &Sender<Event>,
    received: &Receiver<Event>,
) {
    let listen = format!("LISTEN {}", quoted(&connector.settings().schema));
    loop {
        let (heard, events) = (bells.clone(), events.clone());
        let connection = connector.connect_with(move |payload| match payload.map(str::parse) {
            Some(Ok(topic)) => ring(&heard, Some(topic)),
            Some(Err(_)) => {}
            None => _ = events.send(Event::Disconnected),
        });
        let listening = connection.and_then(|mut open| open.script(&listen).map(|()| open)).ok();
        // Something may have been missed. While there is no connection, this makes readers poll.
        ring(bells, None);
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
fn ring(bells: &Weak<Bells>, topic: Option<i64>) {
    let Some(bells) = bells.upgrade() else { return };
    let bells = bells.lock();
    // A full channel already holds a hint.
    let ring_each = |watchers: &HashMap<u64, SyncSender<()>>| {
        watchers.values().for_each(|bell| _ = bell.try_send(()));
    };
    match topic {
        Some(topic) => bells.get(&topic).into_iter().for_each(ring_each),
        None => bells.values().for_each(ring_each),
    }
}

/// One watcher.
pub struct Subscription {
    listener: Arc<Listener>,
    topic: i64,
    number: u64,
    rings: Receiver<()>,
}

impl Watch for Subscription {
    fn wait(&mut self, timeout: Duration) -> bool {
        self.rings.recv_timeout(timeout).is_ok()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut bells = self.listener.bells.lock();
        let watchers = bells.entry(self.topic).or_default();
        watchers.remove(&self.number);
        if watchers.is_empty() {
            bells.remove(&self.topic);
        }
    }
}
