//! What the trained reader says of one fact. Stores keep it, so the names are stored format.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Topic;
use crate::claim::Term;

/// It depends on the fact's text alone, and can always be made again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// A hash of the text, to detect an edit.
    pub(crate) digest: u32,
    pub(crate) topic: Topic,
    pub(crate) kind: Kind,
    /// The probability, in percent, that the text is a fact and is clear when read alone.
    pub(crate) clarity: u8,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) flags: Vec<Flag>,
    /// The speaker's attributes, and their values as byte ranges of the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) values: Vec<(Slot, Range<usize>)>,
    /// A unit vector times 127. Two facts on the same subject have a high cosine.
    pub(crate) subject: Box<[i8]>,
}

/// How long a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Until something changes it.
    Lasting,
    /// It happened once.
    Event,
    /// It is an earlier state.
    Past,
    /// It is still ahead.
    Plan,
    /// For days or weeks.
    Temporary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Flag {
    /// Its wording says that something has ended, been replaced or was wrong.
    Change,
    Instruction,
    Safety,
    /// It asks for something to be forgotten.
    Retraction,
}

/// An attribute that has its own line in a profile, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "`Slot::name` describes each")]
pub enum Slot {
    Name,
    Age,
    Birthday,
    Origin,
    Language,
    Home,
    Employer,
    Job,
    School,
    Subject,
    Status,
    Partner,
    Diet,
    Allergy,
    Condition,
    Medicine,
    Car,
    Pet,
}

impl Slot {
    /// Every slot, in order.
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Self::Name, Self::Age, Self::Birthday, Self::Origin, Self::Language, Self::Home,
        Self::Employer, Self::Job, Self::School, Self::Subject, Self::Status, Self::Partner,
        Self::Diet, Self::Allergy, Self::Condition, Self::Medicine, Self::Car, Self::Pet,
    ];

    /// Its heading in a profile.
    pub fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; 18] = [
            "Name", "Age", "Birthday", "From", "Languages", "Lives in", "Employer", "Job", "School",
            "Studies", "Relationship", "Partner", "Diet", "Allergies", "Conditions", "Medicines",
            "Car", "Animals",
        ];
        NAMES[self as usize]
    }

    /// Whether it usually has one value at a time.
    pub fn is_single(self) -> bool {
        use Slot::{Allergy, Condition, Language, Medicine, Origin, Pet};
        !matches!(self, Origin | Language | Allergy | Condition | Medicine | Pet)
    }
}

impl Labels {
    /// Whether these were made from this text.
    pub fn are_for(&self, text: &str) -> bool {
        self.digest == Term::new(text).0
    }

    /// How long the fact holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the fact only asks for another to be forgotten.
    pub fn is_retraction(&self) -> bool {
        self.has(Flag::Retraction)
    }

    pub(crate) fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub(crate) fn announces_change(&self) -> bool {
        self.has(Flag::Change) || self.is_retraction()
    }

    /// The cosine of the two subjects.
    pub(crate) fn similarity(&self, other: &Self) -> f32 {
        let products = self.subject.iter().zip(&other.subject);
        products.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32 / (127.0 * 127.0)
    }
}
