//! Which terms of a message follow each other, in a fixed 64 bytes and without its text.

/// More would set so many bits that any pair seemed to be there.
const MAX_BIGRAMS: usize = 128;

/// A hash of a term's text. Its id would do, but that depends on the order in which messages came.
#[derive(Clone, Copy)]
pub(crate) struct TermHash(u32);

impl TermHash {
    /// FNV-1a.
    pub fn of(term: &str) -> Self {
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(term.bytes().fold(0x811c_9dc5, mix))
    }
}

/// One term and the next, as two of the 512 bits of [`BigramFilter`].
#[derive(Clone, Copy)]
pub(crate) struct Bigram([u16; 2]);

impl Bigram {
    pub fn new(first: TermHash, second: TermHash) -> Self {
        let joined = u64::from(first.0) << 32 | u64::from(second.0);
        let mixed = (joined ^ joined >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self([(mixed >> 55) as u16, (mixed >> 46) as u16 % 512])
    }
}

/// A Bloom filter of a message's first pairs. It wrongly admits under one pair in a hundred for a
/// message of twenty terms, and one in six when full.
#[derive(Default)]
pub(crate) struct BigramFilter([u64; 8]);

impl BigramFilter {
    /// Notes the pair that ends at this place among the message's terms.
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
