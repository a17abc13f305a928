//! A language-independent representation of what a fact asserts.
//!
//! A language's grammar turns text into claims, and [`crate::relate`] compares them.

/// The hash of a word or a character bigram. The word must be normalised first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(pub u32);

impl Term {
    pub const fn new(word: &str) -> Self {
        let (bytes, mut hash, mut at) = (word.as_bytes(), 0x811c_9dc5_u32, 0);
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
            at += 1;
        }
        Self(hash)
    }

    /// Combines this term and `next` into one.
    pub const fn and(self, next: Self) -> Self {
        Self((self.0.rotate_left(13) ^ next.0).wrapping_mul(0x9e37_79b1))
    }
}

/// A set of terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms(Box<[Term]>);

impl Terms {
    pub fn iter(&self) -> impl Iterator<Item = Term> + '_ {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.iter().all(|term| other.contains(term))
    }

    /// How many terms are in both.
    pub fn shared(&self, other: &Self) -> usize {
        self.iter().filter(|&term| other.contains(term)).count()
    }

    /// Hashes the whole set into one term.
    pub fn digest(&self) -> Term {
        self.iter().fold(Term(0), Term::and)
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup();
        Self(terms.into())
    }
}

/// Who or what a claim is about. The default is the speaker.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner {
    /// The head noun: "sister", "launch". Omit an unspecific noun ("friend") when there is a name.
    pub noun: Option<Term>,
    /// Modifiers that distinguish it: "older", or "dentist" in "dentist appointment".
    pub qualifiers: Terms,
    /// "Noor" in "my sister Noor", or alone.
    pub name: Option<Term>,
}

impl Owner {
    pub fn is_speaker(&self) -> bool {
        self.noun.is_none() && self.name.is_none()
    }

    /// Whether the two refer to the same person or thing.
    pub fn matches(&self, other: &Self) -> bool {
        if let (Some(name), Some(other)) = (self.name, other.name) {
            return name == other;
        }
        if self.noun.is_none() || other.noun.is_none() {
            return self.is_speaker() && other.is_speaker();
        }
        self.noun == other.noun
            && (self.qualifiers.is_within(&other.qualifiers)
                || other.qualifiers.is_within(&self.qualifiers))
    }
}

/// What a claim says of its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Attribute {
    /// Has one value at a time, so a different value replaces it: see the constants, and any
    /// "my X is V", such as "favourite editor".
    One(Term),
    /// Has any number of values: see the constants, and any other verb.
    Many(Term),
    /// Matches every attribute. With [`Status::Ended`], "I sold the van" or "I gave up chess" ends
    /// each of the owner's claims whose value contains this one's. With no value, the owner itself
    /// is gone (a death, a cancelled event), which ends all its claims except its name.
    Any,
}

impl Attribute {
    pub const NAME: Self = Self::one("name");
    pub const HOME: Self = Self::one("home");
    pub const EMPLOYER: Self = Self::one("employer");
    pub const JOB: Self = Self::one("job");
    pub const SCHOOL: Self = Self::one("school");
    pub const CAR: Self = Self::one("car");
    pub const DIET: Self = Self::one("diet");
    /// Dislike is this with [`Status::Denied`].
    pub const LIKES: Self = Self::many("like");
    pub const HAS: Self = Self::many("have");
    pub const IS: Self = Self::many("be");
    pub const ALLERGY: Self = Self::many("allergy");

    pub const fn one(name: &str) -> Self {
        Self::One(Term::new(name))
    }

    pub const fn many(name: &str) -> Self {
        Self::Many(Term::new(name))
    }
}

/// A claim's truth status at the time it is said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// True now: "I live in Cork", "I moved to Cork".
    Holds,
    /// Probably true now, or true besides other values: "I also work as a DJ". It is replaced as
    /// `Holds` is, and replaces nothing.
    Presumed,
    /// False now, and worth knowing: "I don't eat pork". It replaces, and is replaced by, `Holds`.
    Denied,
    /// No longer true: "I quit the bank". It replaces `Holds`. An empty value ends any value.
    Ended,
    /// An event or an earlier state. It neither replaces nor is replaced.
    Past,
    /// A plan or a wish. It replaces nothing, and only `Ended` replaces it.
    Planned,
}

/// One assertion. A fact may make several: "I'm a baker at Ovens" gives a job and an employer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub owner: Owner,
    pub attribute: Attribute,
    /// Two values agree when either has all the terms of the other.
    pub value: Terms,
    pub status: Status,
}
