//! What reaches the disk before a write is acknowledged.
#![cfg(target_os = "linux")]

use crate::support::{BINARY, Run, Sandbox, skip};

#[test]
fn strace_shows_the_sync_between_the_write_and_the_id() {
    let sandbox = Sandbox::new();
    let probe = sandbox.program("strace").args(["-o", "trace", "true"]).output();
    if !probe.is_ok_and(|probe| probe.status.success()) {
        return skip("strace cannot run").unwrap_or(());
    }
    let mut strace = sandbox.program("strace");
    strace.args(["-f", "-y", "-s", "70000", "-o", "trace"]);
    strace.args(["-e", "trace=write,pwrite64,pwritev,fsync,fdatasync", BINARY]);
    strace.args(["add", "--user", "ana", "--id", "receipt", "marmalade"]);
    Run::from(strace.output().unwrap()).exits(0);

    let trace = std::fs::read(sandbox.path("trace")).unwrap();
    let trace = String::from_utf8_lossy(&trace);
    let is_id = |call: &str| call.contains("write(1<") && call.contains(r#""receipt\n""#);
    assert!(trace.lines().any(is_id), "the id was not printed");
    let on_log = trace.lines().take_while(|call| !is_id(call)).filter(|c| c.contains(".db-wal>"));
    let from_message: Vec<_> = on_log.skip_while(|call| !call.contains("marmalade")).collect();
    // The sync must come last, to cover the commit's frame as well as the message's.
    let last = from_message.last().expect("the message was not in the log before its id was out");
    assert!(last.contains("sync(") && last.ends_with("= 0"), "{last:.200}");
}
