//! Puts special tokens such as `[CLS]` around one text or a pair.

use serde_json::Value;

/// One input of the model.
#[derive(Clone, Copy)]
pub struct Token {
    /// Its place in the vocabulary.
    pub id: u32,
    /// Which text of a pair it belongs to: BERT's token type.
    pub segment: u32,
}

/// All that the model reads at once.
pub(crate) type Sequence = Vec<Token>;

pub(crate) struct Template(Vec<(Slot, u32)>);

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Special(u32),
    Text(usize),
}

impl Template {
    pub(super) fn single_and_pair(section: &Value) -> Result<[Self; 2], String> {
        let templates = match section["type"].as_str() {
            Some("TemplateProcessing") => {
                Self::listed(section, "single").zip(Self::listed(section, "pair"))
            }
            Some("BertProcessing") => Self::classic(section),
            _ => None,
        };
        let sound = templates.filter(|(single, pair)| single.holds(1) && pair.holds(2));
        sound
            .map(Into::into)
            .ok_or_else(|| format!("its post_processor {} is not supported", section["type"]))
    }

    fn listed(section: &Value, which: &str) -> Option<Self> {
        let mut slots = Vec::new();
        for item in section[which].as_array()? {
            let (kind, item) = item.as_object()?.iter().next()?;
            let (name, segment) = (item["id"].as_str()?, number(&item["type_id"])?);
            if kind == "Sequence" {
                slots.push((Slot::Text(usize::from(name == "B")), segment));
            } else {
                for id in section["special_tokens"][name]["ids"].as_array()? {
                    slots.push((Slot::Special(number(id)?), segment));
                }
            }
        }
        Some(Self(slots))
    }

    fn classic(section: &Value) -> Option<(Self, Self)> {
        let special = |name: &str| number(&section[name][1]).map(Slot::Special);
        let single = vec![(special("cls")?, 0), (Slot::Text(0), 0), (special("sep")?, 0)];
        let pair = [&single[..], &[(Slot::Text(1), 1), (special("sep")?, 1)]].concat();
        Some((Self(single), Self(pair)))
    }

    /// Whether each text appears once, among a few special tokens. There must be one at least, or
    /// an empty text would give the model nothing to read.
    fn holds(&self, texts: usize) -> bool {
        let found =
            self.0.iter().map(|(slot, _)| *slot).filter(|slot| matches!(slot, Slot::Text(_)));
        found.eq((0..texts).map(Slot::Text)) && (1..=8).contains(&self.overhead())
    }

    pub(super) fn special_ids(&self) -> impl Iterator<Item = u32> {
        self.0.iter().filter_map(|(slot, _)| match slot {
            Slot::Special(id) => Some(*id),
            Slot::Text(_) => None,
        })
    }

    /// How many tokens the template adds.
    pub fn overhead(&self) -> usize {
        self.special_ids().count()
    }

    pub fn largest_segment(&self) -> u32 {
        self.0.iter().map(|(_, segment)| *segment).fold(0, u32::max)
    }

    /// Takes one text for the single template, and two for the pair.
    pub fn fill(&self, texts: &[&[u32]]) -> Sequence {
        let mut sequence = Sequence::new();
        for &(slot, segment) in &self.0 {
            match slot {
                Slot::Special(id) => sequence.push(Token { id, segment }),
                Slot::Text(text) => {
                    sequence.extend(texts[text].iter().map(|&id| Token { id, segment }))
                }
            }
        }
        sequence
    }
}

fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}
