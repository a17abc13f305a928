//! Back-pressure: what does not fit is refused at once, rather than queued without end.

mod budget;
mod lanes;

pub(crate) use budget::{Budget, Share};
pub(crate) use lanes::{Lane, Lanes};
