//! The watchers of a back end that pushes notifications, by the topic that each waits for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use parking_lot::Mutex;

use crate::Watch;

/// A topic, and a number that tells its watchers apart.
type Key = (Vec<u8>, u64);

#[derive(Default)]
pub struct Subscribers {
    /// Each channel holds one hint, so a full one needs no other.
    channels: Mutex<BTreeMap<Key, SyncSender<()>>>,
    next_number: AtomicU64,
}

impl Subscribers {
    /// Adds a watcher, which keeps `listener` alive.
    pub fn add(self: &Arc<Self>, topic: Vec<u8>, listener: Arc<dyn Send + Sync>) -> Box<dyn Watch> {
        let key = (topic, self.next_number.fetch_add(1, Ordering::Relaxed));
        let (sender, hints) = sync_channel(1);
        self.channels.lock().insert(key.clone(), sender);
        Box::new(Subscription { subscribers: Arc::clone(self), key, hints, _listener: listener })
    }

    #[cfg(feature = "redis")]
    pub fn is_empty(&self) -> bool {
        self.channels.lock().is_empty()
    }

    pub fn hint(&self, topic: &[u8]) {
        let watchers = (topic.to_vec(), 0)..=(topic.to_vec(), u64::MAX);
        self.channels.lock().range(watchers).for_each(|(_, sender)| _ = sender.try_send(()));
    }

    pub fn hint_all(&self) {
        self.channels.lock().values().for_each(|sender| _ = sender.try_send(()));
    }
}

struct Subscription {
    subscribers: Arc<Subscribers>,
    key: Key,
    hints: Receiver<()>,
    _listener: Arc<dyn Send + Sync>,
}

impl Watch for Subscription {
    fn wait(&mut self, timeout: Duration) -> bool {
        self.hints.recv_timeout(timeout).is_ok()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.subscribers.channels.lock().remove(&self.key);
    }
}
