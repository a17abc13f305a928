//! Terms, sentences, dates and credentials in English and Chinese, for Remanent. Nothing here does any I/O.

mod blocks;
mod credentials;
mod cues;
mod dates;
mod distinctive;
mod documents;
mod edits;
mod length;
mod sentences;
mod terms;
mod typos;

pub use blocks::{CLOSING, OPENING, WARNING, blocks, marked_blocks, without_blocks};
pub use credentials::{
    MASK, asked_credential, credentials, distinctive_values, mask_credentials,
    may_have_distinctive_value, occurrences,
};
pub use cues::{
    MessageCues, QueryCues, is_about_talking, is_mostly_latin, is_relative_date, question_share,
};
pub use dates::{DateMention, DateOrder, agreed_order, order_shown, order_used};
pub use dates::{dates, dates_in_order, query_dates, query_dates_in_order};
pub use distinctive::{Distinctiveness, for_each_term, word_ranges};
pub use documents::documents;
pub use edits::Edits;
pub use length::{estimate_tokens, passages};
pub use sentences::sentences;
pub use terms::{for_each_word, is_unspaced, term, terms};
pub use typos::{Edit, single_edit};
