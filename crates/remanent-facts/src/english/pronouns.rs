//! Detects a fact that cannot be understood without the messages before it.

use super::words::{is_among, plain, words};

const PRONOUNS: &str = "it its he hes she shes him his her they theyre them their these those";
/// After one of these, the fact has named something.
const DETERMINERS: &str = "my our a an the :";

pub(crate) fn has_dangling_pronoun(text: &str) -> bool {
    let words: Vec<_> = words(text).into_iter().map(|span| &text[span]).collect();
    let mut content = 0;
    for (at, written) in words.iter().enumerate() {
        let word = plain(written);
        let is_name =
            at > 0 && written.starts_with(char::is_uppercase) && !is_among(&word, "i im ive id");
        if is_among(&word, PRONOUNS) || at == 0 && is_among(&word, "this that thats") {
            return true;
        }
        content += usize::from(word.len() > 2 && remanent_text::term(&word).is_some());
        // A verb alone names nothing: "I love it".
        if is_name || is_among(&word, DETERMINERS) || content > 2 || at == 0 && content == 1 {
            return false;
        }
    }
    false
}
