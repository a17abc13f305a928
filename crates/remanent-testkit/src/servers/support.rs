//! What the launchers share.

use std::net::{TcpListener, UdpSocket};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, thread};

/// A free loopback port.
pub struct Port {
    pub number: u16,
    /// Holding the UDP port of the same number keeps other tests off it, even during a restart.
    _claim: UdpSocket,
}

impl Port {
    pub fn free() -> Self {
        // Below the range from which outgoing connections take theirs.
        let candidates = std::iter::repeat_with(|| fastrand::u16(12_000..32_000)).take(1000);
        let mut free = candidates.filter_map(|number| {
            let claim = UdpSocket::bind(("127.0.0.1", number)).ok()?;
            TcpListener::bind(("127.0.0.1", number)).ok()?;
            Some(Self { number, _claim: claim })
        });
        free.next().expect("no port is free")
    }
}

/// Returns `false` if the condition is not met within a minute.
pub fn wait_until(mut happened: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !happened() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

/// Whether a GET of `path` on a loopback port succeeds.
pub fn is_healthy(port: &Port, path: &str) -> bool {
    let config = remanent_http::agent_trusting(Vec::new()).proxy(None);
    let agent = config.timeout_global(Some(Duration::from_secs(120))).build().new_agent();
    let reply = agent.get(format!("http://127.0.0.1:{}{path}", port.number)).call();
    reply.is_ok_and(|reply| reply.status().is_success())
}

/// A program that `script` installs for the tests, by its path within their folder.
pub fn installed(program: &str, script: &str) -> Option<PathBuf> {
    let home = env::var_os("REMANENT_TEST_SERVERS").map(PathBuf::from);
    let home = home.unwrap_or_else(|| env::home_dir().unwrap().join(".cache/remanent-tests"));
    let found = Some(home.join(program)).filter(|path| path.exists());
    crate::required(found, program, &format!("scripts/{script}"))
}
