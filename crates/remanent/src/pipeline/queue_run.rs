//! One run through a user's queue, which isolates and postpones the items that fail.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use remanent_store::{Batch, KeyRange, Order, Partition, Record, Store};

use super::job::Job;
use super::{Pipeline, Report, lease};
use crate::model::{Error, ErrorKind, NoticeKind, Result};
use crate::storage::{DUE, Retry};

/// If this many items in a row fail for the first time, the cause is not in the items.
const MAX_NEW_FAILURES: u32 = 4;
/// After this many outages an item may be their cause, such as by making a server time out.
const SUSPECT_AFTER: u32 = 3;
const FIRST_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY_IN_OUTAGE: Duration = Duration::from_secs(300);
const LONGEST_DELAY_ALONE: Duration = Duration::from_secs(6 * 3600);

pub(super) struct QueueRun<'a> {
    pipeline: &'a Pipeline,
    user: &'a Partition,
    job: Job<'a>,
    /// What is still to be tried.
    pub range: KeyRange,
    /// Someone is waiting, so retry delays are ignored.
    is_eager: bool,
    /// Halved after a failure, to find the item at fault.
    size: usize,
    new_failures: u32,
    pub report: Report,
}

pub(super) enum Step {
    /// Nothing is left to try.
    Idle,
    /// Another worker holds the user's lease.
    LeaseHeld,
    /// This many items were finished.
    Done(usize),
    /// One item failed, and waits for another try.
    Failed(Error),
    /// Too many have failed, so the user's other items are left for later.
    GaveUp(Error),
    /// Nothing can succeed at present, for any user.
    Stopped(Error),
}

impl<'a> QueueRun<'a> {
    pub fn new(pipeline: &'a Pipeline, user: &'a Partition, job: Job<'a>, is_eager: bool) -> Self {
        let (range, size) = (job.range(), job.batch_size(pipeline));
        let report = Report::default();
        Self { pipeline, user, job, range, is_eager, size, new_failures: 0, report }
    }

    pub fn step(&mut self) -> Result<Step> {
        if self.next_items(1)?.is_empty() {
            return Ok(Step::Idle);
        }
        let (db, user) = (&self.pipeline.db, self.user);
        Ok(lease::with_lease(db, user, self.job.lease(), || self.attempt())?
            .unwrap_or(Step::LeaseHeld))
    }

    fn attempt(&mut self) -> Result<Step> {
        loop {
            let items = self.next_items(self.size)?;
            if items.is_empty() {
                return Ok(Step::Idle);
            }
            let (work, earlier) = (self.job.name(), self.report.notices.len());
            let error = match self.job.work(self.pipeline, self.user, &items, &mut self.report) {
                Ok(done) => {
                    let notices = self.report.notices[earlier..].iter();
                    let ignored = notices.filter(|it| it.kind == NoticeKind::IgnoredReply).count();
                    if ignored > 0 {
                        tracing::warn!(work, ignored, "parts of the LLM's replies were ignored");
                    }
                    self.advance_past(&items[..done]);
                    self.size = self.job.batch_size(self.pipeline).min(self.size.saturating_mul(2));
                    self.new_failures = 0;
                    return Ok(Step::Done(done));
                }
                Err(error) => error,
            };
            let is_item_error = matches!(
                error.kind(),
                ErrorKind::Model
                    | ErrorKind::Worker
                    | ErrorKind::InvalidInput
                    | ErrorKind::NotFound
                    | ErrorKind::ConditionFailed
            );
            if is_item_error && items.len() > 1 {
                self.size = items.len() / 2;
                continue;
            }
            // The error's text may quote a user, if it comes from a model's server or a worker.
            let code = serde_json::json!(error.kind());
            let (code, count) = (code.as_str(), items.len());
            tracing::warn!(
                work,
                code,
                count,
                "work failed and stays queued: /v1/work has the cause"
            );
            self.postpone(&items, &error, is_item_error)?;
            self.advance_past(&items);
            let retry = Retry::decode(&items[0].value);
            self.new_failures += u32::from(!(is_item_error && retry.alone));
            let is_suspect = retry.attempts >= SUSPECT_AFTER && self.job.queue() != DUE;
            return Ok(match (is_item_error, self.new_failures < MAX_NEW_FAILURES) {
                (true, true) => Step::Failed(error),
                (true, false) => Step::GaveUp(error),
                (false, true) if is_suspect => Step::Failed(error),
                (false, _) => Step::Stopped(error),
            });
        }
    }

    fn advance_past(&mut self, items: &[Record]) {
        if let Some(last) = items.last() {
            self.range = std::mem::take(&mut self.range).after(&last.key);
        }
    }

    /// The next items that are due and can go together.
    fn next_items(&self, most: usize) -> Result<Vec<Record>> {
        let (db, queue) = (&self.pipeline.db, self.job.queue());
        let (now, mut range, mut page_size) = (db.now().unix_micros(), self.range.clone(), most);
        loop {
            let page = db.scan(self.user, queue, &range, Order::Ascending, page_size)?;
            let Some(last) = page.last() else { return Ok(page) };
            range = range.after(&last.key);
            let retries = page.into_iter().map(|item| (Retry::decode(&item.value), item));
            let mut due =
                retries.filter(|(retry, _)| self.is_eager || retry.after <= now).take(most);
            if let Some((retry, first)) = due.next() {
                // A batch that keeps meeting outages shrinks, until any item at fault is alone.
                let size = most >> retry.attempts.saturating_sub(SUSPECT_AFTER - 1).min(16);
                let others = due.take_while(|(other, _)| !retry.alone && !other.alone);
                let others = others.take(size.saturating_sub(1));
                return Ok(std::iter::once(first).chain(others.map(|(_, item)| item)).collect());
            }
            page_size = page_size.max(500);
        }
    }

    /// Records the failure with each item, where any process can see it, and backs off.
    fn postpone(&self, items: &[Record], error: &Error, alone: bool) -> Result<()> {
        let (db, queue) = (&self.pipeline.db, self.job.queue());
        let keys: Vec<_> = items.iter().map(|item| &item.key).collect();
        let mut batch = Batch::new(self.user.clone());
        for (item, present) in items.iter().zip(db.get_many(self.user, queue, &keys)?) {
            if present.as_ref() != Some(item) {
                continue;
            }
            let mut retry = Retry::decode(&item.value);
            let longest = if alone { LONGEST_DELAY_ALONE } else { LONGEST_DELAY_IN_OUTAGE };
            let delays =
                ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_delay(longest);
            let delay =
                delays.with_max_times(20).build().nth(retry.attempts as usize).unwrap_or(longest);
            retry.after = db.now().unix_micros() + delay.as_micros() as i64;
            retry.attempts = retry.attempts.saturating_add(1);
            (retry.alone, retry.error) = (retry.alone || alone, Some(error.to_string()));
            batch.expect(queue, &*item.key, Some(item.version));
            batch.put(queue, &*item.key, retry.encode());
        }
        db.commit_unless_changed(batch)
    }
}
