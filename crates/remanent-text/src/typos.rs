//! Words that are one edit apart.

/// What turns one word into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// A letter was added or dropped.
    Insertion,
    /// Two neighbouring letters were swapped.
    Transposition,
    /// A letter was changed.
    Substitution,
}

/// The one edit between two ASCII words, or `None` if they are equal or further apart.
#[inline]
pub fn single_edit(a: &str, b: &str) -> Option<Edit> {
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let (shorter, longer) = (shorter.as_bytes(), longer.as_bytes());
    let same = shorter.iter().zip(longer).take_while(|(a, b)| a == b).count();
    // A quick rejection: unless the edit is at the very end, the last letters must agree.
    if same + 2 < longer.len() && shorter.last() != longer.last() {
        return None;
    }
    match (&shorter[same..], &longer[same..]) {
        (rest, [_, after @ ..]) if rest == after => Some(Edit::Insertion),
        ([a, b, x @ ..], [c, d, y @ ..]) if (a, b, x) == (d, c, y) => Some(Edit::Transposition),
        ([_, rest @ ..], [_, after @ ..]) if rest == after => Some(Edit::Substitution),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_edit_is_found_anywhere_in_a_word_and_two_are_not() {
        for (edit, typos) in [
            (Some(Edit::Insertion), ["uesday", "tusday", "tuesda", "tuesdayy"]),
            (Some(Edit::Transposition), ["utesday", "teusday", "tuedsay", "tuesdya"]),
            (Some(Edit::Substitution), ["ruesday", "tuezday", "tuesdey", "tuesdai"]),
            (None, ["tuesday", "thursday", "tuesd", ""]),
        ] {
            for typo in typos {
                assert_eq!(single_edit(typo, "tuesday"), edit, "{typo}");
                assert_eq!(single_edit("tuesday", typo), edit, "{typo}");
            }
        }
    }
}
