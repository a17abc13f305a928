//! The steps of consolidation and reflection. Each works locally when it is given no LLM.

mod contradictions;
mod extract;
mod profile;
mod read;
mod select;
pub(crate) mod stock;

pub(crate) use contradictions::NeighbourOptions;
pub(crate) use extract::FilterOptions;
pub(crate) use profile::{HeadingOptions, ProfileOptions};
pub(super) use read::MessageReading;
pub(crate) use select::Selection;
