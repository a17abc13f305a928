//! Back-pressure: what does not fit is refused at once, rather than queued without end.

mod budget;
mod lanes;
mod user_lock;

pub(crate) use budget::{Budget, Share};
pub(crate) use lanes::{Lane, Lanes};
pub(crate) use user_lock::lock_user;
