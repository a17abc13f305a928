//! Adapters for the systems that Remanent replaces.

pub(crate) mod memoryscope;
