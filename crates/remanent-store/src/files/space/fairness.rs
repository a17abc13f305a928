//! Retries a mutation after a conflict, and keeps it from starving.
//!
//! Every mutation reads the space's lock record, and is conditional on it. One that keeps
//! conflicting takes the lock, which fails those in progress and blocks new ones, and releases it
//! in the batch that does its work. An older mutation may take the lock from a younger, so each
//! eventually succeeds. A lock expires if its holder dies. Only progress depends on this, never
//! safety.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use super::Space;
use super::layout::FILES;
use super::mutations::Scope;
use crate::{Batch, Condition, Error, Head, Record, Result, random};

/// The lock's key in [`FILES`], so that one read returns it with the file. No path equals it.
pub const LOCK_KEY: &[u8] = b"gate";

/// After this long, a mutation takes the lock however few conflicts it has had, even from a younger
/// holder.
const LOCK_AFTER: Duration = Duration::from_secs(1);
/// The shortest time before a lock expires.
const MIN_LOCK_TTL: Duration = Duration::from_secs(1);
const MIN_DELAY: Duration = Duration::from_millis(1);
const MAX_DELAY: Duration = Duration::from_millis(100);

/// A mutation's start time, then a random number. The lowest goes first.
type Priority = [u8; 16];

/// One mutation's attempts. If it ends without a commit, dropping this releases its lock.
pub struct Attempts<'a> {
    space: &'a Space,
    scope: Scope,
    priority: Priority,
    began: Instant,
    attempt_began: Instant,
    longest_attempt: Duration,
    conflicts: u32,
    /// Created at the first wait, so that it can scale with the time that an attempt takes.
    backoff: Option<ExponentialBackoff>,
    /// The commit that took the lock for this mutation.
    locked_at: Option<Head>,
    /// The version of another mutation's lock, and when that was first seen.
    blocked_by: Option<(u64, Instant)>,
}

impl<'a> Attempts<'a> {
    pub fn new(space: &'a Space, scope: Scope) -> Result<Self> {
        let (now, time) = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        let mut priority: Priority = random::bytes()?;
        priority[..8].copy_from_slice(&(time.as_micros() as u64).to_be_bytes());
        Ok(Self {
            space,
            scope,
            priority,
            began: now,
            attempt_began: now,
            longest_attempt: Duration::ZERO,
            conflicts: 0,
            backoff: None,
            locked_at: None,
            blocked_by: None,
        })
    }

    /// Returns a batch for the next attempt. `None` means that it waited or tried to take the lock,
    /// and the caller must read again.
    pub fn begin(&mut self, epoch: u64, lock: Option<&Record>) -> Result<Option<Batch>> {
        let batch = self.batch(epoch, lock.map(|lock| lock.version));
        self.attempt_began = Instant::now();
        match lock {
            Some(lock) if lock.value.starts_with(&self.priority) => return Ok(Some(batch)),
            Some(lock) if !self.may_take(lock) => self.back_off()?,
            // Writing the lock must not recreate an erased space.
            None if epoch == 0 || !self.is_starving() => {
                self.locked_at = None;
                return Ok(Some(batch));
            }
            _ => self.take_lock(batch)?,
        }
        Ok(None)
    }

    pub fn commit(&mut self, mut batch: Batch) -> Result<Head> {
        if self.locked_at.is_some() {
            batch.delete(FILES, LOCK_KEY);
        }
        let outcome = self.space.store.commit(batch);
        match outcome {
            Ok(_) => self.locked_at = None,
            Err(Error::Conflict) => {
                self.conflicts = self.conflicts.saturating_add(1);
                self.longest_attempt = self.longest_attempt.max(self.attempt_began.elapsed());
                self.back_off()?;
            }
            Err(_) => {}
        }
        outcome
    }

    fn batch(&self, epoch: u64, lock_version: Option<u64>) -> Batch {
        let mut batch = Batch::new(self.space.partition.clone());
        batch.conditions.push(Condition::Epoch(epoch));
        batch.expect(FILES, LOCK_KEY, lock_version);
        batch
    }

    fn is_starving(&self) -> bool {
        // Taking the lock costs a commit, so plain retries come first. A mutation of the whole
        // space gets fewer, since it conflicts with any write.
        let tries = if self.scope == Scope::File { 8 } else { 2 };
        self.conflicts >= tries || self.backoff.is_some() && self.began.elapsed() >= LOCK_AFTER
    }

    /// Whether the lock has expired, by this process's clock, or its holder must yield.
    fn may_take(&mut self, lock: &Record) -> bool {
        let Some((priority, ttl)) = lock.value.split_first_chunk() else { return true };
        let ttl = ttl.try_into().map_or(0, u32::from_be_bytes);
        let seen = self.blocked_by.filter(|&(version, _)| version == lock.version);
        let (_, since) = self.blocked_by.insert(seen.unwrap_or((lock.version, Instant::now())));
        since.elapsed() >= Duration::from_millis(ttl.into())
            || self.began.elapsed() >= LOCK_AFTER && self.priority < *priority
    }

    fn take_lock(&mut self, mut batch: Batch) -> Result<()> {
        let ttl = MIN_LOCK_TTL + 4 * self.longest_attempt;
        let ttl = u32::try_from(ttl.as_millis()).unwrap_or(u32::MAX);
        batch.put(FILES, LOCK_KEY, [&self.priority[..], &ttl.to_be_bytes()].concat());
        match self.space.store.commit(batch) {
            Ok(head) => self.locked_at = Some(head),
            Err(Error::Conflict) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Sleeps with exponential back-off and full jitter, so that competing writers spread out.
    fn back_off(&mut self) -> Result<()> {
        let backoff = self.backoff.get_or_insert_with(|| {
            let schedule = ExponentialBuilder::new().with_max_delay(MAX_DELAY).without_max_times();
            schedule.with_min_delay(MIN_DELAY.max(2 * self.longest_attempt)).build()
        });
        let longest = backoff.next().unwrap_or(MAX_DELAY);
        // Not `backon`'s jitter, which only lengthens a delay and repeats in a forked process.
        let [share] = random::bytes()?;
        thread::sleep(longest * u32::from(share) / 256);
        Ok(())
    }
}

impl Drop for Attempts<'_> {
    fn drop(&mut self) {
        if let Some(Head { epoch, version }) = self.locked_at {
            let mut batch = self.batch(epoch, Some(version));
            batch.delete(FILES, LOCK_KEY);
            // If this fails, another mutation has the lock, or will take it when it expires.
            let _ = self.space.store.commit(batch);
        }
    }
}
