//! The size and depth of a message's JSON.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value};

/// The approximate size in bytes of a message with these fields, to bound a batch or a page.
pub fn rough_size(text: &str, parts: Option<&[Value]>, metadata: &Map<String, Value>) -> usize {
    text.len() + parts.into_iter().flatten().chain(metadata.values()).map(json_size).sum::<usize>()
}

pub(crate) fn deeper_than(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(|v| deeper_than(v, levels - 1)),
        Value::Object(map) => levels == 0 || map.values().any(|v| deeper_than(v, levels - 1)),
        _ => false,
    }
}

pub(crate) fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    // JSON values always serialize, and the counter never fails.
    let _ = serde_json::to_writer(&mut counter, value);
    counter.0
}
