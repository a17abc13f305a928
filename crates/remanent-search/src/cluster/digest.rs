//! Keyed digests (HMACs) that replace names and terms in the cluster. They are part of the index
//! format.
//!
//! Each epoch of each user has its own key, so a term's digest differs between users and epochs,
//! and the key of an erased epoch cannot be derived again.

use ring::hmac::{self, HMAC_SHA256};
use ring::rand::{self, SystemRandom};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A store's random master key. It is never sent to the cluster.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret([u8; 32]);

/// A user's digest, the same in every epoch. It is the routing key of their documents.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner(pub(super) String);

/// Computes digests with the key of one epoch of one user.
pub struct Digests {
    key: hmac::Key,
    pub(super) owner: Owner,
    /// Identifies the epoch in the index's `era` field.
    pub(super) epoch_digest: String,
}

impl Secret {
    /// Generates a secret.
    pub fn random() -> Result<Self> {
        random().map(Self)
    }

    /// Returns a user's digest.
    pub fn owner(&self, tenant: &str, user: &str) -> Owner {
        Owner(hex(&self.sign(&[b"owner", tenant.as_bytes(), user.as_bytes()]).as_ref()[..16]))
    }

    /// Derives the key of one of a user's epochs.
    pub fn digests(&self, owner: &Owner, epoch: u64) -> Digests {
        let derive = |use_: &[u8]| self.sign(&[use_, owner.0.as_bytes(), &epoch.to_le_bytes()]);
        Digests {
            key: hmac::Key::new(HMAC_SHA256, derive(b"key").as_ref()),
            owner: owner.clone(),
            epoch_digest: hex(&derive(b"era").as_ref()[..16]),
        }
    }

    /// Distinguishes this store's index from other stores' on the same cluster.
    pub(super) fn store_id(&self) -> String {
        hex(&self.sign(&[b"store"]).as_ref()[..6])
    }

    fn sign(&self, parts: &[&[u8]]) -> hmac::Tag {
        sign(&hmac::Key::new(HMAC_SHA256, &self.0), parts)
    }
}

impl Owner {
    /// The digest in hexadecimal.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Digests {
    /// Returns the digest of `value`. `kind` separates the domains of different fields.
    pub fn of(&self, kind: &str, value: &[u8]) -> u64 {
        let tag = sign(&self.key, &[kind.as_bytes(), value]);
        tag.as_ref()[..8].iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte))
    }

    /// A 52-bit digest, since aggregations return numbers as doubles.
    pub(super) fn number(&self, kind: &str, value: &[u8]) -> u64 {
        self.of(kind, value) >> 12
    }

    pub(super) fn token(&self, kind: &str, text: &str) -> String {
        token(self.of(kind, text.as_bytes()))
    }
}

pub(super) fn token(digest: u64) -> String {
    format!("{digest:016x}")
}

pub(super) fn random<const N: usize>() -> Result<[u8; N]>
where
    [u8; N]: rand::RandomlyConstructable,
{
    let drawn = rand::generate(&SystemRandom::new());
    drawn
        .map(rand::Random::expose)
        .map_err(|_| Error::Unavailable("the system has no random numbers".into()))
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn sign(key: &hmac::Key, parts: &[&[u8]]) -> hmac::Tag {
    let mut context = hmac::Context::with_key(key);
    for part in parts {
        context.update(&(part.len() as u32).to_le_bytes());
        context.update(part);
    }
    context.sign()
}
