//! Picks items out of a long run without a branch for each, which the CPU would often mispredict.

/// A list to which an item is always written, and in which it stays only if wanted.
#[derive(Default)]
pub(super) struct BranchlessVec {
    items: Vec<u32>,
    len: usize,
}

impl BranchlessVec {
    /// Must come before that many calls of [`Self::push_if`].
    pub fn reserve(&mut self, more: usize) {
        self.items.resize(self.items.len().max(self.len + more), 0);
    }

    pub fn push_if(&mut self, is_wanted: bool, item: u32) {
        self.items[self.len] = item;
        self.len += usize::from(is_wanted);
    }

    /// Gives the items, and starts again.
    pub fn take(&mut self) -> &[u32] {
        &self.items[..std::mem::take(&mut self.len)]
    }
}
