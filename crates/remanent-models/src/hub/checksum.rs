//! The hashes by which the hub names files.

use std::fs::File;
use std::io::{self, Read, Seek};

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};

/// SHA-256 for a large file, or Git's SHA-1 for a small one. Being hex, it is safe as a file name.
#[derive(Clone)]
pub(super) struct Checksum(String);

impl Checksum {
    pub fn from_etag(etag: &str) -> Option<Self> {
        let hex = etag.trim_start_matches("W/").trim_matches('"');
        (is_hex(hex, 40) || is_hex(hex, 64)).then(|| Self(hex.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, mut file: &File) -> io::Result<bool> {
        let mut hash = Context::new(&SHA256);
        if self.0.len() == 40 {
            hash = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
            hash.update(format!("blob {}\0", file.metadata()?.len()).as_bytes());
        }
        file.rewind()?;
        let mut buffer = vec![0; 1 << 16];
        while let read @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..read]);
        }
        let hex: String = hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(hex == self.0)
    }
}

/// Whether this is a commit's name, and so safe as a folder's.
pub(super) fn is_commit(text: &str) -> bool {
    is_hex(text, 40)
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
