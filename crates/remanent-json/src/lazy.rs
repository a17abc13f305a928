//! JSON as text, as a tree, or as both. Each is made from the other when it is first needed.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::{DeserializeOwned, Error as _};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Error, Result, Value};

use crate::text;

/// A map or a vector of `Value`s.
pub(crate) trait Tree: Clone + Default + Serialize + DeserializeOwned {}
impl<T: Clone + Default + Serialize + DeserializeOwned> Tree for T {}

/// With neither a text nor a tree, it is empty.
#[derive(Default)]
pub(crate) struct Lazy<T> {
    text: OnceLock<Arc<RawValue>>,
    tree: OnceLock<Box<T>>,
    /// The text before the tree was changed, if it has numbers that the tree has rounded.
    original: Option<Arc<RawValue>>,
}

impl<T: Tree> Lazy<T> {
    pub fn from_tree(tree: T) -> Self {
        Self { tree: Box::new(tree).into(), ..Self::default() }
    }

    /// Fails unless the JSON starts with `bracket`. The error calls what it wants `kind`.
    pub fn from_raw(json: Box<RawValue>, bracket: char, kind: &str) -> Result<Self> {
        if !json.get().starts_with(bracket) {
            return Err(Error::custom(format!("invalid type: expected {kind}")));
        }
        let compact = text::compact(json.get())?;
        let json = if compact == json.get() { json } else { RawValue::from_string(compact)? };
        Ok(Self { text: Arc::<RawValue>::from(json).into(), ..Self::default() })
    }

    pub fn raw(&self) -> &RawValue {
        self.text.get_or_init(|| {
            let tree = self.tree.get().map_or_else(|| to_raw_value(&T::default()), to_raw_value);
            let mut json = tree.expect("a tree of JSON values can be written");
            if let Some(original) = &self.original {
                json = RawValue::from_string(restore(json.get(), original.get())).unwrap_or(json);
            }
            json.into()
        })
    }

    pub fn tree(&self) -> &T {
        // `from_raw` has refused whatever could fail here.
        let parse = || serde_json::from_str(self.text.get()?.get()).ok();
        self.tree.get_or_init(|| parse().unwrap_or_default())
    }

    pub fn tree_mut(&mut self) -> &mut T {
        self.tree();
        if let Some(json) = self.text.take() {
            self.original = has_long_number(json.get()).then_some(json);
        }
        self.tree.get_mut().expect("the tree has just been made")
    }
}

impl<T: Tree> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        let tree = if self.text.get().is_some() { OnceLock::new() } else { self.tree.clone() };
        Self { text: self.text.clone(), tree, original: self.original.clone() }
    }
}

fn has_long_number(json: &str) -> bool {
    text::tokens(json).any(|(_, token)| text::is_long_number(token))
}

/// `changed`, with the digits of `original` for each number that has only been rounded. Values are
/// matched by their keys, and an array's items by their content or else by their position.
fn restore(changed: &str, original: &str) -> String {
    let rounded = |json: &str| json.parse::<Value>().unwrap_or_default().to_string();
    match (changed.as_bytes().first(), original.as_bytes().first()) {
        _ if !has_long_number(original) => changed.into(),
        (Some(b'{'), Some(b'{')) => {
            let old: HashMap<_, _> = text::members(original).into_iter().collect();
            text::object(text::members(changed).into_iter().map(|(key, value)| {
                let value = restore(value, old.get(&key).unwrap_or(&""));
                (key, value)
            }))
        }
        (Some(b'['), Some(b'[')) => {
            let mut equal: HashMap<_, VecDeque<_>> = HashMap::new();
            text::items(original)
                .for_each(|it| equal.entry(rounded(it)).or_default().push_back(it));
            let old = text::items(original).chain(std::iter::repeat(""));
            text::array(text::items(changed).zip(old).map(|(item, old)| {
                let same = equal.get_mut(item).and_then(VecDeque::pop_front);
                same.map_or_else(|| restore(item, old), Into::into)
            }))
        }
        _ if changed == rounded(original) => original.into(),
        _ => changed.into(),
    }
}
