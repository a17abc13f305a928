//! A table of settings, each of whose keys must be used or reported.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::config::{Language, SearchMode};
use crate::model::{Error, Notice, NoticeKind, Result};

/// A setting's type. Errors describe it, and never quote the value, which may be a secret.
pub(super) trait Setting: DeserializeOwned {
    const EXPECTED: &str;
}

macro_rules! settings {
    ($($kind:ty: $expected:literal,)*) => {
        $(impl Setting for $kind { const EXPECTED: &str = $expected; })*
    };
}

settings! {
    bool: "true or false",
    u32: "a whole number",
    usize: "a whole number",
    f32: "a number",
    f64: "a number",
    String: "text",
    Language: "`en`, `cn` or `zh`",
    SearchMode: "`dense`, `sparse` or `hybrid`",
    Map<String, Value>: "a table",
}

pub(super) struct Section {
    /// The keys that lead to it, each with a dot.
    prefix: String,
    entries: Map<String, Value>,
}

impl Section {
    /// Null entries are treated as absent.
    pub fn new(prefix: String, mut entries: Map<String, Value>) -> Self {
        entries.retain(|_, value| !value.is_null());
        Self { prefix, entries }
    }

    /// Also accepts the value as text, as from a flag or an environment variable.
    pub fn take<T: Setting>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(value) = self.entries.shift_remove(key) else { return Ok(None) };
        let read = match (T::deserialize(&value), value.as_str().map(str::trim)) {
            (Ok(typed), _) => Some(Some(typed)),
            (_, Some("" | "None" | "null")) => Some(None),
            (_, text) => text.and_then(|text| serde_saphyr::from_str(text).ok()).map(Some),
        };
        read.ok_or_else(|| self.fault(key, &format!("must be {}", T::EXPECTED)))
    }

    pub fn set<T: Setting>(&mut self, key: &str, field: &mut T) -> Result<()> {
        self.take(key)?.into_iter().for_each(|value| *field = value);
        Ok(())
    }

    pub fn set_some<T: Setting>(&mut self, key: &str, field: &mut Option<T>) -> Result<()> {
        *field = self.take(key)?.or(field.take());
        Ok(())
    }

    /// The table under a key, which is empty if there is none.
    pub fn section(&mut self, key: &str) -> Result<Self> {
        Ok(Self::new(format!("{}{key}.", self.prefix), self.take(key)?.unwrap_or_default()))
    }

    /// The named tables under a key, in the file's order.
    pub fn sections(&mut self, key: &str) -> Result<Vec<(String, Self)>> {
        let mut all = self.section(key)?;
        let names: Vec<_> = all.entries.keys().cloned().collect();
        names.into_iter().map(|name| all.section(&name).map(|it| (name, it))).collect()
    }

    /// Which of the classes in one of MemoryScope's packages it names, if it has a `class`.
    pub fn class<'a>(&mut self, package: &str, known: &[&'a str]) -> Result<Option<&'a str>> {
        let Some(class) = self.take::<String>("class")? else { return Ok(None) };
        let path = class.strip_prefix("memoryscope.").unwrap_or(&class);
        let found = known.iter().find(|name| path == format!("core.{package}.{name}"));
        let cause = || format!("is `{class}`; `core.{package}` has only {}", known.join(", "));
        found.copied().map(Some).ok_or_else(|| self.fault("class", &cause()))
    }

    /// Takes those of `keys` that it has, and names them in one notice.
    pub fn ignore(&mut self, keys: &[&str], why: &str, notices: &mut Vec<Notice>) {
        let present = keys.iter().filter(|&&key| self.entries.shift_remove(key).is_some());
        let present: Vec<_> = present.map(|key| format!("{}{key}", self.prefix)).collect();
        if !present.is_empty() {
            notices.push(ignored(&present.join("`, `"), why));
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn fault(&self, key: &str, cause: &str) -> Error {
        Error::invalid(format!("`{}{key}` {cause}", self.prefix))
    }

    pub fn rest(self) -> Map<String, Value> {
        self.entries
    }

    /// Refuses what is left, since nobody can tell what it was meant to change.
    pub fn finish(self) -> Result<()> {
        self.entries.keys().next().map_or(Ok(()), |key| Err(self.fault(key, "is not supported")))
    }
}

pub(super) fn ignored(key: &str, why: &str) -> Notice {
    Notice::new(NoticeKind::IgnoredSetting, format!("ignoring `{key}`: {why}"))
}
