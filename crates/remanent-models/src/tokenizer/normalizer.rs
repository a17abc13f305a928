//! Cleans a text before it is split into words.

use std::borrow::Cow;

use serde_json::Value;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

use super::charsmap::CharsMap;
use super::steps;

pub(super) struct Normalizer(Vec<Step>);

enum Step {
    /// Drops control characters and makes all white space a space.
    Clean,
    /// Makes each Chinese character a word.
    SpaceIdeographs,
    StripAccents,
    Lowercase,
    Map(CharsMap),
    CollapseSpaces,
}

impl Normalizer {
    pub fn new(section: &Value) -> Result<Self, String> {
        let mut all = Vec::new();
        for step in steps(section, "normalizers") {
            match step["type"].as_str() {
                Some("BertNormalizer") => {
                    let lowercase = step["lowercase"] != false;
                    all.extend((step["clean_text"] != false).then_some(Step::Clean));
                    all.extend(
                        (step["handle_chinese_chars"] != false).then_some(Step::SpaceIdeographs),
                    );
                    all.extend(
                        step["strip_accents"]
                            .as_bool()
                            .unwrap_or(lowercase)
                            .then_some(Step::StripAccents),
                    );
                    all.extend(lowercase.then_some(Step::Lowercase));
                }
                Some("Lowercase") => all.push(Step::Lowercase),
                Some("Precompiled") => {
                    let map = step["precompiled_charsmap"].as_str().and_then(CharsMap::decode);
                    all.push(Step::Map(map.ok_or("its precompiled_charsmap cannot be read")?));
                }
                Some("Replace")
                    if step["pattern"]["Regex"] == " {2,}" && step["content"] == " " =>
                {
                    all.push(Step::CollapseSpaces)
                }
                _ => return Err(format!("its normalizer {} is not supported", step["type"])),
            }
        }
        Ok(Self(all))
    }

    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.0.iter().fold(text.into(), |text, step| step.apply(&text).map_or(text, Cow::Owned))
    }
}

impl Step {
    /// The new text, or `None` if it is plain that nothing would change.
    fn apply(&self, text: &str) -> Option<String> {
        Some(match self {
            Self::Clean if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) => return None,
            Self::Clean => text
                .chars()
                .filter(|&c| {
                    matches!(c, '\t' | '\n' | '\r' | ' '..='~')
                        || !(c.is_other() || c == '\u{fffd}')
                })
                .map(|c| if c.is_whitespace() { ' ' } else { c })
                .collect(),
            Self::SpaceIdeographs | Self::StripAccents if text.is_ascii() => return None,
            Self::SpaceIdeographs => text.chars().fold(String::new(), |mut spaced, c| {
                if is_ideograph(c) {
                    spaced.extend([' ', c, ' '])
                } else {
                    spaced.push(c)
                }
                spaced
            }),
            Self::StripAccents => text.nfd().filter(|c| !c.is_mark_nonspacing()).collect(),
            Self::Lowercase if text.is_ascii() => text.to_ascii_lowercase(),
            // By character: `str::to_lowercase` treats a final sigma differently.
            Self::Lowercase => text.chars().flat_map(char::to_lowercase).collect(),
            Self::Map(map) => map.apply(text),
            Self::CollapseSpaces => text.chars().fold(String::new(), |mut collapsed, c| {
                if c != ' ' || !collapsed.ends_with(' ') {
                    collapsed.push(c);
                }
                collapsed
            }),
        })
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x2a6df | 0x2a700..=0x2b81f | 0x2b920..=0x2ceaf | 0x2f800..=0x2fa1f
    )
}
