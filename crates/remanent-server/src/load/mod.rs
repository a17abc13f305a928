//! Back-pressure: what does not fit is refused at once, rather than queued without end.

mod budget;
mod limiter;
mod user_lock;

pub(crate) use budget::{Budget, Reservation};
pub(crate) use limiter::{Limiter, Limiters};
pub(crate) use user_lock::lock_user;
