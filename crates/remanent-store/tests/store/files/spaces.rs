//! What spaces alone must do. They are written once, so one back end shows it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use remanent_store::files::FileChange::{Missed, Written};
use remanent_store::files::{FileError, FileStore, Space};
use remanent_store::{
    Batch, Changes, Collection, Error, Finding, Head, KeyRange, Lease, Named, Order, Partition,
    Record, Result, Store, Tracking, Write,
};
use remanent_testkit::conformance::files::LIMITS;

use super::{at, read, write};
use crate::support::Site;

const CHUNKS: Collection = Collection { name: "file_chunks", tracking: Tracking::None };

type Hook = Box<dyn Fn(&Batch) -> Result<()> + Send + Sync>;

/// A real store that counts the bytes of the records that pass, and shows each batch to a hook.
struct Tapped {
    store: Arc<dyn Store>,
    bytes: AtomicUsize,
    before_commit: Hook,
}

impl Tapped {
    fn new(site: &Site, before_commit: Hook) -> Arc<Self> {
        Arc::new(Self { store: Arc::new(site.open()), bytes: AtomicUsize::new(0), before_commit })
    }

    fn note(&self, record: &Record) {
        self.bytes.fetch_add(record.key.len() + record.value.len(), SeqCst);
    }
}

impl Store for Tapped {
    fn get(&self, at: &Partition, of: Collection, keys: &[&[u8]]) -> Result<Vec<Option<Record>>> {
        let found = self.store.get(at, of, keys)?;
        found.iter().flatten().for_each(|record| self.note(record));
        Ok(found)
    }

    fn scan(
        &self,
        at: &Partition,
        of: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        let found = self.store.scan(at, of, range, order, limit)?;
        found.iter().for_each(|record| self.note(record));
        Ok(found)
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        (self.before_commit)(&batch)?;
        for write in &batch.writes {
            let size = match write {
                Write::Put { key, value, .. } => key.len() + value.len(),
                Write::Delete { key, .. } => key.len(),
            };
            self.bytes.fetch_add(size, SeqCst);
        }
        self.store.commit(batch)
    }

    fn count(&self, at: &Partition, of: Collection) -> Result<u64> {
        self.store.count(at, of)
    }

    fn head(&self, at: &Partition) -> Result<Head> {
        self.store.head(at)
    }

    fn changes(&self, at: &Partition, since: Head) -> Result<Changes> {
        self.store.changes(at, since)
    }

    fn erase(&self, at: &Partition) -> Result<()> {
        self.store.erase(at)
    }

    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
        self.store.partitions(after, limit)
    }

    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>> {
        self.store.backlog(queue)
    }

    fn acquire(&self, at: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
        self.store.acquire(at, lease, ttl)
    }

    fn release(&self, at: &Partition, lease: Lease) -> Result<()> {
        self.store.release(at, lease)
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        self.store.diagnose()
    }
}

fn space(store: Arc<dyn Store>) -> Space {
    Space::new(store, "default", "notes", LIMITS)
}

fn only_partition(store: &dyn Store) -> Partition {
    store.partitions(None, 2).unwrap().remove(0)
}

fn locks_the_space(batch: &Batch) -> bool {
    matches!(&batch.writes[..], [Write::Put { key, .. }] if key == b"gate")
}

#[test]
fn spaces_and_tenants_share_nothing_and_are_no_users() {
    let site = Site::new();
    let store: Arc<dyn Store> = Arc::new(site.open());
    let names = [("a", "b:c"), ("a:b", "c"), ("a", "c"), ("ab", "c"), ("a", "\0"), ("1:a", "c")];
    let open = |(tenant, name): (&str, &str)| Space::new(store.clone(), tenant, name, LIMITS);
    names.into_iter().for_each(|name| _ = write(&open(name), "f", format!("{name:?}")));
    assert_eq!(open(("a", "unwritten")).delete(&at("/")).unwrap(), 0);

    for name in names {
        assert_eq!(read(&open(name), "f").unwrap(), format!("{name:?}"));
    }
    assert_eq!(Named::Files.names(&*store, "a").unwrap(), ["\0", "b:c", "c"]);
    assert!(store.partitions(None, 99).unwrap().iter().all(|found| found.tenant.is_empty()));

    let many: Vec<_> = (100..300).map(|number| number.to_string()).collect();
    many.iter().for_each(|name| _ = write(&open(("b", name)), "f", ""));
    assert_eq!(Named::Files.names(&*store, "b").unwrap(), many);
}

#[test]
fn calls_cost_what_they_touch() {
    let site = Site::new();
    let store = Tapped::new(&site, Box::new(|_| Ok(())));
    let files = space(store.clone());
    write(&files, "big/file", vec![b'x'; 1_000_000]);
    (0..400).for_each(|number| _ = write(&files, &format!("many/{number}"), [b'x'; 4000]));
    write(&files, "small/file", "x");

    let cost = |call: &dyn Fn()| {
        store.bytes.store(0, SeqCst);
        call();
        store.bytes.load(SeqCst)
    };
    assert!(cost(&|| _ = files.append(&at("big/file"), b"more").unwrap()) < 17_000);
    assert!(cost(&|| _ = files.read(&at("big/file"), 500_000..500_100).unwrap()) < 25_000);
    assert!(cost(&|| assert_eq!(files.list(&at("/")).unwrap().len(), 3)) < 2000);
    assert!(cost(&|| assert!(files.exists(&at("many")).unwrap())) < 100);
    assert!(cost(&|| assert!(!files.exists(&at("man")).unwrap())) < 100);
    assert!(cost(&|| _ = files.delete(&at("small")).unwrap()) < 200);
    assert!(cost(&|| _ = files.rename(&at("big"), &at("moved"), false).unwrap()) < 17_000);
    assert!(cost(&|| _ = files.delete(&at("moved")).unwrap()) < 5000);
}

#[test]
fn no_chunk_outlives_its_file_and_a_lost_one_is_reported() {
    let site = Site::new();
    let store = Arc::new(site.open());
    let files = space(store.clone());
    ["a", "a", "b", "c/d"].into_iter().for_each(|path| _ = write(&files, path, [b'x'; 20_000]));
    files.rename(&at("a"), &at("b"), true).unwrap();
    files.delete(&at("c")).unwrap();
    let partition = only_partition(&*store);
    let chunks = store.scan(&partition, CHUNKS, &KeyRange::default(), Order::Ascending, 9).unwrap();
    assert_eq!(chunks.len(), 2);

    let mut damage = Batch::new(partition);
    damage.delete(CHUNKS, chunks[0].key.clone());
    store.commit(damage).unwrap();
    assert!(matches!(files.read(&at("b"), 0..9), Err(FileError::Store(Error::Corrupt(_)))));
}

#[test]
fn an_erased_space_is_in_no_byte_of_the_store() {
    let site = Site::new();
    let store = Arc::new(site.open());
    let files = Space::new(store.clone(), "default", "space-marker", LIMITS);
    write(&files, "path-marker", "old-marker".repeat(3000));
    write(&files, "path-marker", "new-marker".repeat(3000));
    let mut watch = files.watch(&at("/"), None).unwrap();
    assert!(site.holds("-marker"));

    Space::new(store.clone(), "default", "space-marker", LIMITS).erase().unwrap();
    assert!(!site.holds("-marker"));
    assert_eq!(store.partitions(None, 9).unwrap(), []);
    assert_eq!(watch.next(Duration::ZERO).unwrap(), [Missed]);
    let again = write(&files, "again", "");
    assert_eq!(watch.next(Duration::ZERO).unwrap(), [Written(at("again"), again)]);
}

#[test]
fn a_watcher_that_falls_off_the_log_is_told_and_goes_on() {
    let site = Site::new();
    let files = space(Arc::new(site.open()));
    write(&files, "watched/unchanged", "");
    write(&files, "watched/deleted", "");
    let mut watch = files.watch(&at("watched"), None).unwrap();
    files.delete(&at("watched/deleted")).unwrap();
    let written = Written(at("watched/new"), write(&files, "watched/new", ""));
    (0..100).for_each(|number| _ = write(&files, &format!("0/{number}"), ""));
    for round in 0..60 {
        files.rename(&at(&round.to_string()), &at(&(round + 1).to_string()), false).unwrap();
    }
    assert_eq!(watch.next(Duration::ZERO).unwrap(), [Missed, written]);
    let later = Written(at("watched/later"), write(&files, "watched/later", ""));
    assert_eq!(watch.next(Duration::ZERO).unwrap(), [later]);
}

/// Before each of the slow writer's commits, a rival gets an append in unless it is held back.
#[test]
fn a_slow_writer_takes_the_lock_and_a_dead_one_loses_it() {
    for dies in [false, true] {
        let site = Site::new();
        let rival = space(Arc::new(site.open()));
        write(&rival, "log", "");
        let (has_lock, hook_rival) = (AtomicBool::new(false), rival.clone());
        let hook = move |batch: &Batch| {
            if has_lock.fetch_or(locks_the_space(batch), SeqCst) {
                return if dies { Err(Error::Unavailable("gone".to_owned())) } else { Ok(()) };
            }
            hook_rival.append(&at("log"), b"r").unwrap();
            thread::sleep(Duration::from_millis(20));
            Ok(())
        };
        let outcome = space(Tapped::new(&site, Box::new(hook))).append(&at("log"), b"S");
        assert_eq!(outcome.is_err(), dies);

        rival.append(&at("log"), b"!").unwrap();
        let log = read(&rival, "log").unwrap();
        assert_eq!(log.trim_start_matches('r'), if dies { "!" } else { "S!" });
        let store = site.open();
        let files = Collection { name: "files", tracking: Tracking::None };
        assert_eq!(store.get(&only_partition(&store), files, &[b"gate"]).unwrap(), [None]);
    }
}
