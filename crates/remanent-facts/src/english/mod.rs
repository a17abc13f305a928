//! The grammar of English. See [`crate::language`] for what it provides.
//!
//! Text becomes [`tokens`], a sentence is [`split`] into pieces, and each piece is read as a
//! [`clause`]. From there [`odds`] says whether it lasts, and [`claims`] what it asserts.

mod claims;
mod clause;
mod drafts;
mod european;
mod framing;
mod gist;
mod lexicon;
mod odds;
mod parse;
mod phrases;
mod sketch;
mod split;
mod tokens;

pub(crate) use drafts::drafts;
pub(crate) use gist::gist;
pub(crate) use parse::parse;
pub(crate) use sketch::sketch;
