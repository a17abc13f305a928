//! The grammar of English. See [`crate::language`] for what it provides.
//!
//! Text becomes [`tokens`], a sentence is [`split`] into pieces, and each piece is read as a
//! [`clause`]. From there [`odds`] says whether it lasts, and [`claims`] what it asserts.

mod candidates;
mod claims;
mod clause;
mod european;
mod framing;
mod lexicon;
mod odds;
mod parse;
mod phrases;
mod split;
mod surface_features;
mod tokens;
mod whole_message;

pub(crate) use candidates::candidates;
pub(crate) use parse::parse;
pub(crate) use surface_features::surface_features;
pub(crate) use whole_message::whole_message;
