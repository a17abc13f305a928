//! Back-pressure: requests over a limit are rejected at once, so that no queue is unbounded.

mod budget;
mod limiter;
mod user_lock;

pub(crate) use budget::{Budget, Reservation};
pub(crate) use limiter::{Limiter, Limiters};
pub(crate) use user_lock::lock_user;
