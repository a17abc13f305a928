//! Random numbers from the system, since a forked process would repeat a generator's.

use ring::rand::{SecureRandom, SystemRandom};

use crate::{Error, Result};

pub(crate) fn bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    SystemRandom::new()
        .fill(&mut bytes)
        .map_err(|_| Error::Backend("the system gave no random number".to_owned()))?;
    Ok(bytes)
}

#[cfg(any(feature = "postgres", feature = "redis"))]
pub(crate) fn non_zero() -> Result<u64> {
    Ok(u64::from_le_bytes(bytes()?).max(1))
}
