//! What is known of a word out of context: its classes, its kind, and which verb it is a form of.

pub(super) mod cues;
mod function_words;
mod kinds;
mod verbs;

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) use function_words::*;
pub(super) use kinds::*;

/// A set of classes and kinds.
pub(super) type Tags = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    NotVerb,
    Base,
    /// "lives", "is".
    Third,
    /// The past tense, which for most verbs is the participle too.
    Past,
    /// "taken", "been".
    Participle,
    Gerund,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub tags: Tags,
    /// The verb's base form; empty if it is no verb, or is known as one only by its ending.
    pub verb: &'static str,
    pub form: Form,
    /// The word that stands for this one and its synonyms.
    pub synonym: Option<&'static str>,
}

static WORDS: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let mut words: HashMap<&str, Entry> = HashMap::with_capacity(4096);
    for (tag, list) in CLASSES.iter().chain(&KINDS) {
        list.split_whitespace().for_each(|word| words.entry(word).or_default().tags |= tag);
    }
    let mut add_verb = |word, verb, form| {
        let entry = words.entry(word).or_default();
        (entry.verb, entry.form) = (verb, form);
    };
    verbs::REGULAR.split_whitespace().for_each(|verb| add_verb(verb, verb, Form::Base));
    for group in verbs::IRREGULAR.split(',') {
        let verb = group.split_whitespace().next().unwrap_or_default();
        let forms = group.split_whitespace().zip([Form::Base, Form::Past, Form::Participle]);
        forms.for_each(|(word, form)| add_verb(word, verb, form));
    }
    verbs::SPECIAL.into_iter().for_each(|(word, verb, form)| add_verb(word, verb, form));
    for group in SYNONYMS.split(',') {
        let first = group.split_whitespace().next();
        group.split_whitespace().for_each(|word| words.entry(word).or_default().synonym = first);
    }
    for group in verbs::IRREGULAR.split(',') {
        let mut forms = group.split_whitespace();
        let base = forms.next().and_then(|base| words.get(base)).copied().unwrap_or_default();
        for form in forms {
            let entry = words.entry(form).or_default();
            entry.tags |= base.tags & (FRAME | VAGUE);
            entry.synonym = base.synonym;
        }
    }
    words
});

/// Looks up a lower-case word, undoing inflection where it is not listed as it stands.
pub(super) fn look_up(word: &str) -> Entry {
    let mut entry = WORDS.get(word).copied().unwrap_or_default();
    if entry.form != Form::NotVerb || entry.tags & FUNCTION != 0 || word.len() < 4 {
        return entry;
    }
    if let Some(stem) = word.strip_suffix('s').filter(|stem| !stem.ends_with('s')) {
        let is_open = |base: &Entry| base.tags & FUNCTION == 0;
        let base = WORDS.get(stem).copied().filter(is_open);
        if let Some(base) = base.or_else(|| find_base(stem.strip_suffix('e')?, is_open)) {
            entry.tags |= base.tags & !(ADJECTIVE | MOOD);
            entry.synonym = entry.synonym.or(base.synonym);
            if base.form == Form::Base {
                (entry.verb, entry.form) = (base.verb, Form::Third);
            }
        }
    } else if let Some((stem, form)) = (word.strip_suffix("ed").map(|stem| (stem, Form::Past)))
        .or_else(|| word.strip_suffix("ing").map(|stem| (stem, Form::Gerund)))
    {
        if let Some(base) = find_base(stem, |base| !base.verb.is_empty()) {
            (entry.verb, entry.form) = (base.verb, form);
            entry.tags |= base.tags & (FRAME | VAGUE | PASTIME);
            entry.synonym = entry.synonym.or(base.synonym);
        } else if !stem.contains('-')
            && stem.len() > 2 + usize::from(form == Form::Gerund)
            && !stem.ends_with('e')
            && entry.tags & (TIME | PRONOUN) == 0
        {
            entry.form = form;
        }
    } else if word.ends_with("ly") && entry.tags == 0 && word.len() > 6 {
        entry.tags = ADVERB;
    }
    entry
}

/// The listed word that loses its "e", doubles its consonant or turns "y" to "i" to give `stem`.
fn find_base(stem: &str, fits: impl Fn(&Entry) -> bool) -> Option<Entry> {
    let get = |word: &str| WORDS.get(word).copied().filter(&fits);
    let undoubled = match stem.as_bytes() {
        [.., a, b] if a == b && a.is_ascii() => Some(&stem[..stem.len() - 1]),
        _ => None,
    };
    get(&format!("{stem}e"))
        .or_else(|| get(stem))
        .or_else(|| get(undoubled?))
        .or_else(|| get(&format!("{}y", stem.strip_suffix('i')?)))
}
