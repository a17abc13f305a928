//! Replaces parts of a text, and converts byte ranges between the two versions.

use std::borrow::Cow;
use std::ops::Range;

/// Replacements in a text.
#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<Edit>);

#[derive(Clone, Debug)]
struct Edit {
    old: Range<usize>,
    new: Range<usize>,
    replacement: Cow<'static, str>,
}

impl Edits {
    /// Each range is to be replaced. Of two that overlap, the first takes in the second.
    pub fn new(
        replacements: impl IntoIterator<Item = (Range<usize>, impl Into<Cow<'static, str>>)>,
    ) -> Self {
        let mut replacements = Vec::from_iter(replacements);
        replacements.sort_by_key(|(range, _)| range.start);
        let mut edits: Vec<Edit> = Vec::new();
        for (old, replacement) in replacements {
            match edits.last_mut() {
                Some(last) if old.start < last.old.end => last.old.end = last.old.end.max(old.end),
                last => {
                    let replacement = replacement.into();
                    let start = last.map_or(old.start, |it| it.new.end + old.start - it.old.end);
                    edits.push(Edit { old, new: start..start + replacement.len(), replacement });
                }
            }
        }
        Self(edits)
    }

    /// Returns true if nothing is replaced.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The edited version of the text that the ranges are from.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return text.into();
        }
        let (mut edited, mut end) = (String::new(), 0);
        for edit in &self.0 {
            edited.extend([&text[end..edit.old.start], &edit.replacement]);
            end = edit.old.end;
        }
        (edited + &text[end..]).into()
    }

    /// Where a range of the original is in the edited text.
    pub fn to_edited(&self, range: &Range<usize>) -> Range<usize> {
        self.convert(range, |edit| (&edit.old, &edit.new))
    }

    /// Where a range of the edited text is in the original.
    pub fn to_original(&self, range: &Range<usize>) -> Range<usize> {
        self.convert(range, |edit| (&edit.new, &edit.old))
    }

    /// A range that ends inside a replacement grows to take in all of it.
    fn convert(
        &self,
        range: &Range<usize>,
        sides: fn(&Edit) -> (&Range<usize>, &Range<usize>),
    ) -> Range<usize> {
        let last_of = |count: usize| count.checked_sub(1).map(|at| sides(&self.0[at]));
        let start = match last_of(self.0.partition_point(|it| sides(it).0.start <= range.start)) {
            Some((from, to)) if range.start < from.end => to.start,
            Some((from, to)) => to.end + (range.start - from.end),
            None => range.start,
        };
        let end = match last_of(self.0.partition_point(|it| sides(it).0.start < range.end)) {
            Some((from, to)) => to.end + range.end.saturating_sub(from.end),
            None => range.end,
        };
        start..end.max(start)
    }
}

/// The ranges in order, with those that touch or overlap joined.
pub(crate) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    ranges
}
