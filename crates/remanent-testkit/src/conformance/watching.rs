//! Hints that a partition has changed.

use std::thread;
use std::time::Duration;

use remanent_store::{Head, Store};

use super::Open;
use super::support::*;

/// Far longer than any hint takes, so that only a lost one fails a check.
const TIMEOUT: Duration = Duration::from_secs(60);

fn notify(store: &dyn Store) -> Head {
    commit(store, &kim(), |batch| batch.notifies = true).unwrap()
}

/// Hints arrive for a watch that predates the partition, while nobody is waiting, and for an
/// erasure.
pub fn every_watcher_gets_a_hint(open: Open) {
    let (store, other) = (&*open(), &*open());
    let mut watches = [store, other, other].map(|handle| handle.watch(&kim()).unwrap());
    drop(other.watch(&kim()).unwrap());
    let steps: [&dyn Fn(); 3] =
        [&|| _ = notify(store), &|| _ = notify(other), &|| store.erase(&kim()).unwrap()];
    for step in steps {
        for watch in &mut watches {
            // Drains earlier hints, so the one below is for this step.
            assert!((0..1000).any(|_| !watch.wait(Duration::ZERO)));
        }
        step();
        assert!(watches.iter_mut().all(|watch| watch.wait(TIMEOUT)));
    }
}

/// A reader that looks only after a hint still reaches the last batch.
pub fn hints_lead_to_the_last_batch(open: Open) {
    let (writer, reader) = (open(), open());
    let mut watch = reader.watch(&kim()).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| (0..50).for_each(|_| _ = notify(&*writer)));
        while reader.head(&kim()).unwrap().version < 50 {
            assert!(watch.wait(TIMEOUT));
        }
    });
}
