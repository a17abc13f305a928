//! Writes that happen exactly once, even when a reply is lost.
//!
//! Each write has a sender and a sequence number, and its script stores a receipt: a record of the
//! outcome under that id. After a lost reply, another script reads the receipt or, if there is
//! none, cancels the write, so that a delayed copy does nothing. Only then is the write sent again.

use parking_lot::Mutex;

use super::client::{Client, Delivery, Key, Request};
use super::scripts;
use crate::{Error, Result, random};

const MAX_ATTEMPTS: u32 = 3;

/// A writer with one write in flight at a time, so a bucket needs only its last receipt.
#[derive(Clone, Copy)]
struct Sender {
    id: u64,
    number: u64,
}

/// The senders that are not in use.
#[derive(Default)]
pub struct Senders(Mutex<Vec<Sender>>);

impl Senders {
    /// Runs the script that `request` makes from a sender and a number, and returns its outcome.
    pub fn write(
        &self,
        client: &Client,
        receipts: &Key,
        request: impl Fn([u64; 2]) -> Request,
    ) -> Result<String> {
        let idle = self.0.lock().pop();
        let mut sender = match idle {
            Some(sender) => sender,
            None => Sender { id: random::non_zero()?, number: 0 },
        };
        let outcome = sender.write(client, receipts, request);
        self.0.lock().push(sender);
        outcome
    }
}

impl Sender {
    fn write(
        &mut self,
        client: &Client,
        receipts: &Key,
        request: impl Fn([u64; 2]) -> Request,
    ) -> Result<String> {
        let mut attempts = 0;
        loop {
            self.number += 1;
            let write_id = [self.id, self.number];
            let loss = match client.run_once(&request(write_id))? {
                Delivery::Answered(outcome) => return Ok(outcome),
                Delivery::Lost(loss) => loss,
            };
            let settle = Request::script(&scripts::SETTLE, &[receipts]).arg(&write_id);
            let outcome: String = client.run(&settle).map_err(|_| in_doubt(&loss))?;
            attempts += 1;
            if !outcome.is_empty() {
                return Ok(outcome);
            } else if attempts == MAX_ATTEMPTS {
                return Err(loss);
            }
        }
    }
}

/// Always `Unavailable`: `Full`, say, would promise that nothing was written.
fn in_doubt(loss: &Error) -> Error {
    let cause = if let Error::Unavailable(cause) = loss { cause } else { "the reply was lost" };
    Error::Unavailable(format!("{cause}; the write may or may not have been applied"))
}
