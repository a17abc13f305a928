//! Finds the documents that an application has put inside a message.

use std::ops::Range;

use crate::edits::merged;

const TAGS: [&str; 7] =
    ["attachment", "attachments", "document", "documents", "file", "file_content", "file_contents"];

/// The byte ranges of elements such as `<attachment name="cv.txt">…</attachment>`.
pub fn documents(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for tag in TAGS.iter().filter(|_| text.contains("</")) {
        let (opening, closing, mut at) = (format!("<{tag}"), format!("</{tag}>"), 0);
        for (end, _) in text.match_indices(&closing) {
            let mut starts = text[at..end].match_indices(&opening).map(|(start, _)| at + start);
            let start = starts.find(|start| text[start + opening.len()..].starts_with(['>', ' ']));
            at = end + closing.len();
            found.extend(start.map(|start| start..at));
        }
    }
    merged(found)
}
