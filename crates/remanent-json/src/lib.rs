//! JSON that is kept as text, and parsed only when asked.
//!
//! A `serde_json::Value` rounds integers past 64 bits, and takes tens of times the memory of its
//! text. The feature `arbitrary_precision` would mend only the first, and would change how every
//! other crate in a user's program reads numbers.

mod compare;
mod de;
mod lazy;
#[cfg(test)]
mod tests;
pub mod text;
mod types;

pub use compare::{canonical, includes};
pub use de::{flattened, raw};
pub use types::{JsonArray, JsonObject};
