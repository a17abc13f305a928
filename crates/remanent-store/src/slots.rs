//! A bounded pool of connections. The caller opens one when it gets an empty slot.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

pub struct Slots<C> {
    state: Mutex<State<C>>,
    returned: Condvar,
}

struct State<C> {
    /// A stack, so that the connection with the warmest cache is used next.
    idle: Vec<C>,
    free: usize,
}

/// A place in the pool, returned on drop with any connection that it then holds.
pub struct Slot<'a, C> {
    pool: &'a Slots<C>,
    pub connection: Option<C>,
}

impl<C> Slots<C> {
    pub fn new(size: usize, idle: Vec<C>) -> Self {
        Self { state: Mutex::new(State { idle, free: size }), returned: Condvar::new() }
    }

    /// Returns `None` if no slot comes free in time.
    pub fn check_out(&self, timeout: Duration) -> Option<Slot<'_, C>> {
        let mut state = self.state.lock();
        self.returned.wait_while_for(&mut state, |state| state.free == 0, timeout);
        state.free = state.free.checked_sub(1)?;
        Some(Slot { pool: self, connection: state.idle.pop() })
    }
}

impl<C> Drop for Slot<'_, C> {
    fn drop(&mut self) {
        let mut state = self.pool.state.lock();
        state.free += 1;
        state.idle.extend(self.connection.take());
        self.pool.returned.notify_one();
    }
}
