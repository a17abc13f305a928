//! API keys for a server's callers, and the access that each grants.

use remanent_store::{Batch, KeyRange, Order, Partition, Store};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::{Error, ErrorKind, Result, Time};
use crate::storage::{self, Db, KEYS};

/// What a key allows. The store has only a digest of its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// Names it in lists and logs. Its secret starts with the same letters.
    pub id: String,
    /// What it is for. It may be empty.
    pub name: String,
    /// The tenant that it can access.
    pub tenant: String,
    /// The one user that it can access, if it is limited to one.
    pub user: Option<String>,
    /// Whether it may only read.
    pub read_only: bool,
    /// When it was made.
    pub created_at: Time,
    /// When it was revoked.
    pub revoked_at: Option<Time>,
}

impl Key {
    /// What every id and secret starts with.
    pub const PREFIX: &str = "rmn_";
}

/// The store's keys, as one handle may manage them.
pub struct Keys<'a> {
    pub(crate) db: &'a Db,
}

impl Keys<'_> {
    /// Creates a key with the handle's access: its tenant, or its one user. Returns it with its
    /// secret, which cannot be read again.
    pub fn create(&self, name: &str, read_only: bool) -> Result<(Key, String)> {
        if !name.is_empty() {
            self.db.check_id("name", name)?;
        }
        let random = || uuid::Uuid::new_v4().simple().to_string();
        let key = Key {
            id: format!("{}{}", Key::PREFIX, &random()[..12]),
            name: name.into(),
            tenant: self.db.access.tenant.to_string(),
            user: self.db.access.user.as_deref().map(Into::into),
            read_only,
            created_at: self.db.now(),
            revoked_at: None,
        };
        let secret = format!("{}_{}{}", key.id, random(), random());
        let mut batch = Batch::new(Partition::root());
        batch.put(KEYS, digest(&secret), storage::encode_json(&key)?);
        self.db.commit(batch)?;
        Ok((key, secret))
    }

    /// Every tenant's keys, oldest first, revoked ones included.
    pub fn list(&self) -> Result<Vec<Key>> {
        let mut keys: Vec<_> = self.stored()?.into_iter().map(|(_, key)| key).collect();
        keys.sort_by_key(|key| key.created_at.unix_micros());
        Ok(keys)
    }

    /// Stops a key from working, at once and in every process. Its record stays, so that revoking
    /// the last one does not open a server to all.
    pub fn revoke(&self, id: &str) -> Result<Key> {
        let found = self.stored()?.into_iter().find(|(_, key)| key.id == id);
        let (digest, mut key) =
            found.ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no key with this id"))?;
        key.revoked_at.get_or_insert_with(|| self.db.now());
        let mut batch = Batch::new(Partition::root());
        batch.put(KEYS, digest, storage::encode_json(&key)?);
        self.db.commit(batch)?;
        Ok(key)
    }

    /// The key with this secret, unless it is revoked.
    pub fn find(&self, secret: &str) -> Result<Option<Key>> {
        let record = self.db.get_one(&Partition::root(), KEYS, digest(secret))?;
        let key: Option<Key> = record.as_ref().map(storage::decode_json).transpose()?;
        Ok(key.filter(|key| key.revoked_at.is_none()))
    }

    /// Whether a key has ever been made in this store.
    pub fn any_made(&self) -> Result<bool> {
        let (root, all) = (Partition::root(), KeyRange::default());
        Ok(!self.db.scan(&root, KEYS, &all, Order::Ascending, 1)?.is_empty())
    }

    fn stored(&self) -> Result<Vec<(Vec<u8>, Key)>> {
        self.db.access.require_whole_tenant("manage keys")?;
        let mut keys = Vec::new();
        self.db.for_each(&Partition::root(), KEYS, |record| {
            storage::decode_json(record).map(|key| keys.push((record.key.clone(), key)))
        })?;
        Ok(keys)
    }
}

/// A secret has 244 random bits, so a slow hash would add nothing.
fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}
