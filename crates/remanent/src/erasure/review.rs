//! Redacts one record's fields, and notes what became of it.

use remanent_text::Edits;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::redact::{ESCAPES, Redactor, unescape};
use super::wording::{Reach, Wording};
use crate::model::{Error, Result};

pub(super) struct Review<'a> {
    wording: &'a Wording,
    /// Its writer had seen what is forgotten.
    pub is_exposed: bool,
    pub is_redacted: bool,
    /// It may still hold some of what is forgotten.
    pub has_trace: bool,
}

impl<'a> Review<'a> {
    pub fn new(wording: &'a Wording, is_exposed: bool) -> Self {
        Self { wording, is_exposed, is_redacted: false, has_trace: false }
    }

    /// The reach for what an agent wrote.
    pub fn reach(&self) -> Reach {
        if self.is_exposed { Reach::Exposed } else { Reach::Copies }
    }

    /// Returns the edits that it made.
    pub fn text(&mut self, text: &mut String, reach: Reach) -> Edits {
        if self.wording.is_empty() {
            return Edits::default();
        }
        let has_trace = |text: &str| {
            self.wording.has_trace(text)
                || (text.contains(ESCAPES) && self.wording.has_trace(&unescape(text).0))
        };
        // Most records are unrelated and have nothing, which one reading shows.
        if matches!(reach, Reach::Nothing | Reach::Copies) && !has_trace(text) {
            return Edits::default();
        }
        let find = &|text: &str, is_key| self.wording.find(text, reach, is_key);
        let edits = Redactor { find, keeps_structure: !self.wording.is_literal() }.edits(text);
        if !edits.is_empty() {
            (*text, self.is_redacted) = (edits.apply(text).into(), true);
        }
        self.has_trace |= has_trace(text);
        edits
    }

    /// A name or a path identifies its record, so it is only reported.
    pub fn label(&mut self, label: &str) {
        self.has_trace |= self.wording.has_trace(label);
    }

    /// [`Self::text`] for a field that is stored as JSON.
    pub fn json<T: Serialize + DeserializeOwned>(
        &mut self,
        field: &mut T,
        reach: Reach,
    ) -> Result<()> {
        let damaged = |_| Error::damaged("record");
        let mut json = serde_json::to_string(field).map_err(damaged)?;
        if !matches!(&*json, "null" | "{}" | "[]") && !self.text(&mut json, reach).is_empty() {
            *field = serde_json::from_str(&json).map_err(damaged)?;
        }
        Ok(())
    }
}
