//! Keeps a mutation from losing races for ever.
//!
//! Every mutation reads the space's gate, and is conditional on it. One that has lost for too long
//! shuts the gate, which fails those under way and holds new ones back, and opens it in the batch
//! that does its work. The oldest may take the gate from the others, so each comes to be first.
//! A gate whose holder has died is taken over. Only progress depends on any of this, never safety.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use super::Space;
use super::layout::FILES;
use super::mutations::Scope;
use crate::{Batch, Condition, Error, Head, Record, Result, random};

/// A key of [`FILES`] that is no path, so that it comes with the file in one read.
pub const GATE: &[u8] = b"gate";

/// After this, a mutation shuts the gate however few races it has lost, or takes it from a younger.
const TAKE_AFTER: Duration = Duration::from_secs(1);
/// The least time that a holder is given.
const SHORTEST_HOLD: Duration = Duration::from_secs(1);
const MIN_DELAY: Duration = Duration::from_millis(1);
const MAX_DELAY: Duration = Duration::from_millis(100);

/// When a mutation began, then a random number: the lower, the sooner it is served.
type Ticket = [u8; 16];

/// One mutation's attempts. If it ends without a commit, dropping this opens its gate.
pub struct Turn<'a> {
    space: &'a Space,
    scope: Scope,
    ticket: Ticket,
    began: Instant,
    attempt_began: Instant,
    longest_attempt: Duration,
    losses: u32,
    /// Created at the first wait, so that it can scale with the time that an attempt takes.
    backoff: Option<ExponentialBackoff>,
    /// The commit that shut the gate for this mutation.
    shut: Option<Head>,
    /// The version of another's gate, and when that was first seen.
    waiting_at: Option<(u64, Instant)>,
}

impl<'a> Turn<'a> {
    pub fn new(space: &'a Space, scope: Scope) -> Result<Self> {
        let (now, time) = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        let mut ticket: Ticket = random::bytes()?;
        ticket[..8].copy_from_slice(&(time.as_micros() as u64).to_be_bytes());
        Ok(Self {
            space,
            scope,
            ticket,
            began: now,
            attempt_began: now,
            longest_attempt: Duration::ZERO,
            losses: 0,
            backoff: None,
            shut: None,
            waiting_at: None,
        })
    }

    /// A batch for the next attempt or, after waiting or shutting the gate, `None`: read again.
    pub fn begin(&mut self, epoch: u64, gate: Option<&Record>) -> Result<Option<Batch>> {
        let batch = self.batch(epoch, gate.map(|gate| gate.version));
        self.attempt_began = Instant::now();
        match gate {
            Some(gate) if gate.value.starts_with(&self.ticket) => return Ok(Some(batch)),
            Some(gate) if !self.may_take(gate) => self.pause()?,
            // A gate alone must not bring an erased space back.
            None if epoch == 0 || !self.is_starving() => {
                self.shut = None;
                return Ok(Some(batch));
            }
            _ => self.shut_gate(batch)?,
        }
        Ok(None)
    }

    pub fn commit(&mut self, mut batch: Batch) -> Result<Head> {
        if self.shut.is_some() {
            batch.delete(FILES, GATE);
        }
        let outcome = self.space.store.commit(batch);
        match outcome {
            Ok(_) => self.shut = None,
            Err(Error::Conflict) => {
                self.losses = self.losses.saturating_add(1);
                self.longest_attempt = self.longest_attempt.max(self.attempt_began.elapsed());
                self.pause()?;
            }
            Err(_) => {}
        }
        outcome
    }

    fn batch(&self, epoch: u64, gate_version: Option<u64>) -> Batch {
        let mut batch = Batch::new(self.space.partition.clone());
        batch.conditions.push(Condition::Epoch(epoch));
        batch.expect(FILES, GATE, gate_version);
        batch
    }

    fn is_starving(&self) -> bool {
        // Shutting the gate costs a commit, so luck comes first. But any write at all beats a
        // mutation of the whole space.
        let tries = if self.scope == Scope::File { 8 } else { 2 };
        self.losses >= tries || self.backoff.is_some() && self.began.elapsed() >= TAKE_AFTER
    }

    /// Whether the holder has had its time, by this process's clock, or must yield.
    fn may_take(&mut self, gate: &Record) -> bool {
        let Some((ticket, hold)) = gate.value.split_first_chunk() else { return true };
        let hold = hold.try_into().map_or(0, u32::from_be_bytes);
        let seen = self.waiting_at.filter(|&(version, _)| version == gate.version);
        let (_, since) = self.waiting_at.insert(seen.unwrap_or((gate.version, Instant::now())));
        since.elapsed() >= Duration::from_millis(hold.into())
            || self.began.elapsed() >= TAKE_AFTER && self.ticket < *ticket
    }

    fn shut_gate(&mut self, mut batch: Batch) -> Result<()> {
        let hold = SHORTEST_HOLD + 4 * self.longest_attempt;
        let hold = u32::try_from(hold.as_millis()).unwrap_or(u32::MAX);
        batch.put(FILES, GATE, [&self.ticket[..], &hold.to_be_bytes()].concat());
        match self.space.store.commit(batch) {
            Ok(head) => self.shut = Some(head),
            Err(Error::Conflict) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// For a random and growing time, so that rivals fall out of step and leave the store alone.
    fn pause(&mut self) -> Result<()> {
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

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some(Head { epoch, version }) = self.shut {
            let mut batch = self.batch(epoch, Some(version));
            batch.delete(FILES, GATE);
            // Either another has the gate by now, or will take it when the hold has run out.
            let _ = self.space.store.commit(batch);
        }
    }
}
