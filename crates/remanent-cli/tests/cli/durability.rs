//! Checks that a write is synced to disk before it is acknowledged.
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

/// Fills a small private file system, then frees space on it.
const FILL_A_DISK: &str = r#"
    mkdir data && mount -t tmpfs -o size=3m none data || exit 99
    head -c 1000000 /dev/zero >data/ballast
    stored=0
    while "$0" add --json --user ana --role tool "$(seq $stored 15000)" >reply; do
        stored=$((stored + 1))
    done
    cat /dev/zero >>data/ballast
    echo $stored >stored
    "$0" export >export && "$0" recall --user ana 14999 >recalled && rm data/ballast &&
        "$0" add --user ana "There is room again." && "$0" doctor
"#;

/// Forgets in each way, while another program takes every byte that comes free.
const FORGET_ON_A_FULL_DISK: &str = r#"
    set -e
    mkdir data && mount -t tmpfs -o size=4m none data
    fill() { cat /dev/zero >>data/ballast || true; }
    gone() { if grep -q "$1" data/memory.db*; then echo "$1 is still stored"; exit 1; fi; }
    "$0" add --user ana --conversation a --id m1 "I keep my key under the marmalade."
    "$0" add --user ana --conversation b "I play the sousaphone."
    "$0" add --user ana --conversation c "I live in Llandudno."
    "$0" add --user ben "I grow kohlrabi."
    fact=$("$0" facts --user ana --json | tr '{' '\n' | grep Llandudno | grep -o '"id": *"[^"]*' |
        head -1 | sed 's/.*"//')
    fill; if "$0" doctor >doctor; then exit 1; fi
    fill; "$0" forget --user ana --conversation a --message m1; gone marmalade
    fill; "$0" forget --user ana --conversation b; gone sousaphone
    fill; "$0" forget --user ana --fact "$fact"; gone Llandudno
    fill; "$0" forget --user ben --all; gone kohlrabi
"#;

/// Runs a script that may mount a file system, or skips the test.
fn with_own_mounts(script: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    let own_mounts = ["--map-root-user", "--mount", "sh", "-c"];
    let probe = sandbox.program("unshare").args(own_mounts).arg("true").output();
    if !probe.is_ok_and(|probe| probe.status.success()) {
        return skip("unshare cannot make a mount namespace");
    }
    let output = sandbox.program("unshare").args(own_mounts).args([script, BINARY]).output();
    Run::from(output.unwrap()).exits(0);
    Some(sandbox)
}

#[test]
fn on_a_full_disk_forgetting_works_and_doctor_fails() {
    let Some(sandbox) = with_own_mounts(FORGET_ON_A_FULL_DISK) else { return };
    let report = std::fs::read_to_string(sandbox.path("doctor")).unwrap();
    assert!(report.contains("FAIL store     the disk is full"), "{report}");
}

#[test]
fn a_full_disk_gives_a_clear_error_and_a_store_that_still_opens() {
    let Some(sandbox) = with_own_mounts(FILL_A_DISK) else { return };
    let read = |name| std::fs::read_to_string(sandbox.path(name)).unwrap();
    assert!(read("reply").contains(r#""code":"store_full""#), "{}", read("reply"));
    let stored: usize = read("stored").trim().parse().unwrap();
    assert!(stored > 3 && read("recalled").contains("14999"));
    assert_eq!(read("export").matches(r#""role":"tool""#).count(), stored);
}
