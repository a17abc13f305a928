//! A 64-byte Bloom filter of each message's term bigrams, for phrase matching without its text.

/// More bigrams would saturate the filter.
const MAX_BIGRAMS: usize = 128;

/// A hash of a term's text. Unlike its id, it does not depend on the order of insertion.
#[derive(Clone, Copy)]
pub(crate) struct TermHash(u32);

impl TermHash {
    /// FNV-1a.
    pub fn of(term: &str) -> Self {
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(term.bytes().fold(0x811c_9dc5, mix))
    }
}

/// Two consecutive terms, hashed to two of the 512 bits of a [`BigramFilter`].
#[derive(Clone, Copy)]
pub(crate) struct Bigram([u16; 2]);

impl Bigram {
    pub fn new(first: TermHash, second: TermHash) -> Self {
        let joined = u64::from(first.0) << 32 | u64::from(second.0);
        let mixed = (joined ^ joined >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self([(mixed >> 55) as u16, (mixed >> 46) as u16 % 512])
    }
}

/// A Bloom filter of a message's first bigrams. Its false positive rate is under 1% for a message
/// of twenty terms, and one in six when full.
#[derive(Default)]
pub(crate) struct BigramFilter([u64; 8]);

impl BigramFilter {
    /// Adds the bigram that ends at term position `place`, unless that is past the limit.
    pub fn insert(&mut self, place: usize, bigram: Bigram) {
        if place <= MAX_BIGRAMS {
            for bit in bigram.0 {
                self.0[usize::from(bit / 64)] |= 1 << (bit % 64);
            }
        }
    }

    pub fn may_contain(&self, bigram: Bigram) -> bool {
        bigram.0.iter().all(|bit| self.0[usize::from(bit / 64)] & 1 << (bit % 64) != 0)
    }
}
