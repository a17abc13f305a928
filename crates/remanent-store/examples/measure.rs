//! Measures the SQLite back end, in a temporary folder (set `TMPDIR` to choose the disk).

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use remanent_store::{Batch, Collection, KeyRange, Order, Partition, SqliteStore, Store, Tracking};

const NOTES: Collection = Collection { name: "notes", tracking: Tracking::Logged };

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("memory.db");
    let store = SqliteStore::open(&path)?;
    let kim = Partition::user("default", "kim");
    let mut random = fastrand::Rng::with_seed(1);
    let mut import = |user: &Partition, first: u64, count: u64, sizes: (usize, usize)| {
        let mut batch = Batch::new(user.clone());
        for key in first..first + count {
            batch.put(NOTES, key.to_be_bytes(), vec![7; random.usize(sizes.0..=sizes.1)]);
        }
        batch
    };

    let head = store.commit(import(&kim, 0, 10_000, (300, 3000)))?;
    report("changes, nothing new", 10_000, |_| store.changes(&kim, head))?;
    report("get, ten keys", 10_000, |_| {
        let keys = [(); 10].map(|()| fastrand::u64(..10_000).to_be_bytes());
        store.get(&kim, NOTES, &keys.each_ref().map(|key| key.as_slice()))
    })?;
    report("open, and scan 10,000 records", 11, |_| {
        let all = KeyRange::default();
        SqliteStore::open(&path)?.scan(&kim, NOTES, &all, Order::Ascending, usize::MAX)
    })?;

    for users in [0..0, 0..9] {
        for user in users {
            let user = Partition::user("default", &user.to_string());
            store.commit(import(&user, 0, 10_000, (300, 3000)))?;
        }
        let what = format!("erase a record, {} MB store", path.metadata()?.len() / 1_000_000);
        report(&what, 11, |_| {
            let mut erasure = Batch { erases: true, ..Batch::new(kim.clone()) };
            erasure.delete(NOTES, fastrand::u64(..10_000).to_be_bytes());
            store.commit(erasure)
        })?;
    }
    let numbered = |user: u64| Partition::user("default", &user.to_string());
    report("erase a user with 10,000 records", 3, |run| store.erase(&numbered(run)))?;
    rusqlite::Connection::open(&path)?.execute_batch("VACUUM")?;
    let what = format!("erase with a rebuild, {} MB store", path.metadata()?.len() / 1_000_000);
    report(&what, 1, |_| store.erase(&Partition::root()))?;

    let lee = Partition::user("default", "lee");
    report("commit, 5,000 records of 200 bytes", 11, |run| {
        store.commit(import(&lee, run * 5000, 5000, (200, 200)))
    })?;
    report("commit, 16 MiB", 5, |run| store.commit(import(&lee, run, 1, (16 << 20, 16 << 20))))?;

    let small = import(&kim, 0, 1, (200, 200));
    for threads in [1, 16] {
        let start = Instant::now();
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| (0..500).for_each(|_| assert!(store.commit(small.clone()).is_ok())));
            }
        });
        let rate = f64::from(threads * 500) / start.elapsed().as_secs_f64();
        println!("{:<40} {rate:.0} a second", format!("commit, one record, {threads} threads"));
    }
    Ok(())
}

/// Prints the median time of `runs` runs.
fn report<T>(
    what: &str,
    runs: u64,
    mut work: impl FnMut(u64) -> remanent_store::Result<T>,
) -> remanent_store::Result<()> {
    let timed = (0..runs).map(|run| {
        let start = Instant::now();
        work(run).map(|_| start.elapsed())
    });
    let mut times: Vec<Duration> = timed.collect::<Result<_, _>>()?;
    times.sort_unstable();
    println!("{what:<40} {:.1?}", times[times.len() / 2]);
    Ok(())
}
