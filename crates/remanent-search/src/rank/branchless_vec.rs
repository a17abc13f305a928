//! Filters items without a branch per item, which the CPU would often mispredict.

/// A list that always writes a pushed item, but grows only if the item is wanted.
#[derive(Default)]
pub(super) struct BranchlessVec {
    items: Vec<u32>,
    len: usize,
}

impl BranchlessVec {
    /// Makes room for `more` calls of [`Self::push_if`], which does not allocate.
    pub fn reserve(&mut self, more: usize) {
        self.items.resize(self.items.len().max(self.len + more), 0);
    }

    pub fn push_if(&mut self, is_wanted: bool, item: u32) {
        self.items[self.len] = item;
        self.len += usize::from(is_wanted);
    }

    /// Returns the items, and clears the list.
    pub fn take(&mut self) -> &[u32] {
        &self.items[..std::mem::take(&mut self.len)]
    }
}
