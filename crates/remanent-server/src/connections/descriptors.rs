//! Limits connections, so that file descriptors remain for the store.

use std::num::NonZeroUsize;

/// Raises the descriptor limit if possible. Returns `wanted`, capped at half of that limit.
#[cfg(unix)]
pub(crate) fn connection_limit(wanted: NonZeroUsize) -> NonZeroUsize {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it only fills the struct.
    if unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) } != 0 {
        return wanted;
    }
    let needed = (wanted.get() as libc::rlim_t).saturating_mul(2).saturating_add(1024);
    let raised = libc::rlimit { rlim_cur: needed.min(limit.rlim_max), ..limit };
    // SAFETY: it only reads the struct.
    let raise = || unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &raised) } == 0;
    if raised.rlim_cur > limit.rlim_cur && raise() {
        limit = raised;
    }
    let half = usize::try_from(limit.rlim_cur / 2).ok().and_then(NonZeroUsize::new);
    half.map_or(wanted, |half| half.min(wanted))
}

#[cfg(not(unix))]
pub(crate) fn connection_limit(wanted: NonZeroUsize) -> NonZeroUsize {
    wanted
}
