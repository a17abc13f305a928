//! What becomes of credentials.

use std::borrow::Cow;
use std::ops::Range;

use remanent_json::{JsonObject, text};
use remanent_text::{Edits, MASK, credentials, mask_credentials};
use serde::Deserialize;

use super::{Error, Result};

/// A longer string with no space or escape in it is inline data, such as an image.
const LONGEST_TOKEN: usize = 8 << 10;

/// What becomes of keys, tokens, passwords and card numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Secrets {
    /// They are stored, and are `[secret]` in everything that is derived or recalled.
    #[default]
    Mask,
    /// They are replaced by `[secret]` before they are stored. Those stored earlier are masked.
    Redact,
    /// They are treated as any other text.
    Keep,
}

impl Secrets {
    /// What to apply to input before it is stored.
    pub(crate) fn on_write(self) -> Self {
        if self == Self::Redact { self } else { Self::Keep }
    }

    pub(crate) fn mask(self, text: &str) -> Cow<'_, str> {
        if self == Self::Keep { text.into() } else { mask_credentials(text) }
    }

    pub(crate) fn mask_string(self, text: &mut String) {
        if let Cow::Owned(masked) = self.mask(text) {
            *text = masked;
        }
    }

    /// The JSON with the credentials in its strings masked, if it has any.
    pub(crate) fn masked_json(self, json: &str) -> Option<String> {
        if self == Self::Keep {
            return None;
        }
        let mut masked = Vec::new();
        let (mut name, mut previous) = (Cow::from(""), "");
        for (start, token) in text::tokens(json) {
            let is_named = std::mem::replace(&mut previous, token) == ":";
            let is_data = token.len() > LONGEST_TOKEN && !token.contains([' ', '\\']);
            let Some(string) = (!is_data).then(|| text::string(token)).flatten() else { continue };
            let new = match is_named && is_named_credential(&name, &string) {
                true => MASK.into(),
                false => mask_credentials(&string),
            };
            if new != string {
                masked.push((start..start + token.len(), text::quote(&new)));
            }
            name = string;
        }
        (!masked.is_empty()).then(|| Edits::new(masked).apply(json).into_owned())
    }

    pub(crate) fn mask_object(self, object: &mut JsonObject) {
        if let Some(masked) = self.masked_json(object.text()) {
            *object = masked.parse().unwrap_or_default();
        }
    }

    /// An `edited` text, with the credentials of the `stored` one in place of their masks.
    pub(crate) fn unmask(self, stored: &str, edited: &str) -> Result<String> {
        let shown = self.mask(stored);
        if shown == stored || !edited.contains(MASK) {
            return Ok(edited.into());
        }
        let (old, new) = (Vec::from_iter(shown.split(MASK)), Vec::from_iter(edited.split(MASK)));
        // Several masks could have changed places, unless the edit is between two of them.
        let changes = old.iter().zip(&new).filter(|(old, new)| old != new).count();
        if old.len() != new.len() || (old.len() > 2 && changes > 1) {
            return Err(ambiguous());
        }
        let literal = stored.match_indices(MASK).map(|(start, _)| start..start + MASK.len());
        let mut ranges: Vec<_> = credentials(stored).into_iter().chain(literal).collect();
        ranges.sort_by_key(|range| range.start);
        let values = ranges.into_iter().map(|range| &stored[range]).chain([""]);
        let text: String = new.into_iter().zip(values).flat_map(<[&str; 2]>::from).collect();
        // Without its label, a credential would be shown from now on.
        if self.mask(&text) != self.mask(edited) {
            return Err(ambiguous());
        }
        Ok(text)
    }

    /// [`Self::unmask`] for each string, which is known by its field's name.
    pub(crate) fn unmask_object(
        self,
        stored: &JsonObject,
        edited: &JsonObject,
    ) -> Result<JsonObject> {
        let Some(shown) = self.masked_json(stored.text()) else { return Ok(edited.clone()) };
        let masked: Vec<_> = (strings(&shown).zip(strings(stored.text())))
            .filter(|((.., shown), _)| shown.contains(MASK))
            .map(|((_, name, shown), (.., stored))| (name, shown, stored))
            .collect();
        let new: Vec<_> = strings(edited.text()).filter(|(.., it)| it.contains(MASK)).collect();
        let mut replacements = Vec::new();
        for (number, (range, name, string)) in new.iter().enumerate() {
            let own: Vec<_> = masked.iter().filter(|(own, ..)| own == name).collect();
            // Of several under one name, each is known only by its place in an unchanged list.
            let places = new.iter().filter(|(_, own, _)| own == name).map(|(.., it)| it);
            let is_unchanged = places.eq(own.iter().map(|(_, shown, _)| shown));
            let place = new[..number].iter().filter(|(_, own, _)| own == name).count();
            let value = match own[..] {
                _ if is_unchanged => own[place].2.to_string(),
                [(_, shown, stored)] if self.mask(stored) == *shown => {
                    self.unmask(stored, string)?
                }
                _ => return Err(ambiguous()),
            };
            replacements.push((range.clone(), text::quote(&value)));
        }
        Edits::new(replacements).apply(edited.text()).parse().map_err(|_| ambiguous())
    }
}

fn ambiguous() -> Error {
    Error::invalid(format!(
        "this edit does not show which credential each {MASK} stands for: keep its label and \
         change one part at a time, or write the value in its place"
    ))
}

/// Each string value of the JSON, with its place and the last field's name before it.
fn strings(json: &str) -> impl Iterator<Item = (Range<usize>, Cow<'_, str>, Cow<'_, str>)> {
    let mut name = Cow::from("");
    text::tokens(json).filter_map(move |(start, token)| {
        let (string, range) = (text::string(token)?, start..start + token.len());
        if json[range.end..].trim_start().starts_with(':') {
            name = string;
            return None;
        }
        Some((range, name.clone(), string))
    })
}

/// A field's name may show that its value is a credential. One called `key` is mostly an id.
fn is_named_credential(name: &str, value: &str) -> bool {
    let start = name.len() + ": \"".len();
    name != "key"
        && value.len() < 256
        && credentials(&format!("{name}: \"{value}\"")).contains(&(start..start + value.len()))
}
