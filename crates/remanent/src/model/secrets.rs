//! What becomes of credentials.

use std::borrow::Cow;

use remanent_json::{JsonObject, text};
use remanent_text::{MASK, credentials, mask_credentials};
use serde::Deserialize;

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
        let (mut masked, mut end) = (String::new(), 0);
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
                masked.extend([&json[end..start], &text::quote(&new)]);
                end = start + token.len();
            }
            name = string;
        }
        (end > 0).then(|| masked + &json[end..])
    }

    pub(crate) fn mask_object(self, object: &mut JsonObject) {
        if let Some(masked) = self.masked_json(object.text()) {
            *object = masked.parse().unwrap_or_default();
        }
    }
}

/// A field's name may show that its value is a credential. One called `key` is mostly an id.
fn is_named_credential(name: &str, value: &str) -> bool {
    let start = name.len() + ": \"".len();
    name != "key"
        && value.len() < 256
        && credentials(&format!("{name}: \"{value}\"")).contains(&(start..start + value.len()))
}
