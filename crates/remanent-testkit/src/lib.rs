//! Test support for Remanent's crates. Use it only as a dev-dependency.

pub mod conformance;
pub mod scripted;
pub mod servers;
