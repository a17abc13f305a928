//! Real processes. A test starts this binary again on itself, with variables that make it a child.

use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use super::script::*;

const STORE: &str = "REMANENT_TEST_CHILD_STORE";
const SERVER: &str = "REMANENT_TEST_CHILD_SERVER";

/// Killed on drop, which on Unix is SIGKILL.
struct Settler(Child);

impl Settler {
    fn spawn(script: &Script) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([thread::current().name().unwrap(), "--exact"]).stdout(Stdio::null());
        Self(command.env(STORE, script.scratch.path()).env(SERVER, script.url()).spawn().unwrap())
    }

    /// In a child, does the store's work, in the background and the foreground at once.
    fn is_this_process() -> bool {
        let (Some(store), Ok(url)) = (env::var_os(STORE), env::var(SERVER)) else { return false };
        let mut config =
            config(json!({ "operations": { "consolidate_memory": { "interval_time": 0.01 } } }));
        config.llm = Some(endpoint(&url, &std::process::id().to_string()));
        let memory = options(config).background(true).open(store).unwrap();
        assert_eq!(settle(&memory), []);
        true
    }
}

impl Drop for Settler {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn add_notes(memory: &Memory, user: &str) -> Vec<String> {
    let texts: Vec<_> = (0..25).map(|n| format!("Bin {n} of {user} holds bolts")).collect();
    memory.add(texts.iter().map(|text| NewMessage::new(user, text))).unwrap();
    texts
}

#[test]
fn a_process_that_is_killed_while_it_consolidates_loses_and_doubles_nothing() {
    if Settler::is_this_process() {
        return;
    }
    static IS_KILLED: AtomicBool = AtomicBool::new(false);
    let script = Script::new();
    let memory = script.open();
    let texts = add_notes(&memory, "ana");
    // The first batch is stored, and the second has been read but not judged.
    script.on(SAME_DAY, |request| {
        if request.last_turn().contains("Bin 10 ") {
            wait_until("the child is killed", || IS_KILLED.load(Ordering::SeqCst));
        }
        usual(request)
    });
    let child = Settler::spawn(&script);
    wait_until("the child is under way", || script.calls(SAME_DAY).len() == 2);
    drop(child);
    IS_KILLED.store(true, Ordering::SeqCst);
    assert_eq!(current(&memory, "ana"), texts[..10]);
    assert_eq!(unfinished(&memory).len(), 15);

    // This waits for the dead process's lease to run out.
    assert_eq!(settle(&memory), []);
    assert_eq!(current(&memory, "ana"), texts);
    assert!(texts.iter().all(|text| fact(&memory, text).sources.len() == 1));
    assert_eq!(script.calls(OBSERVE).len(), 4);
    assert_eq!(ailments(&memory), NONE);
}

#[test]
fn two_processes_do_each_piece_of_work_once() {
    if Settler::is_this_process() {
        return;
    }
    static HAVE_MET: AtomicBool = AtomicBool::new(false);
    let script = Script::new();
    let memory = script.open();
    let users = ["ana", "ben", "cho", "dev", "eli", "fay", "gus", "hal"];
    let texts = users.map(|user| add_notes(&memory, user));
    // One process can hold six users at most, so the other is sure to get some.
    script.on(FILTER, |request| {
        wait_until("both have called", || HAVE_MET.load(Ordering::SeqCst));
        usual(request)
    });
    let mut children = [Settler::spawn(&script), Settler::spawn(&script)];
    wait_until("both have called", || {
        script.requests().windows(2).any(|pair| pair[0].body["model"] != pair[1].body["model"])
    });
    HAVE_MET.store(true, Ordering::SeqCst);
    assert!(children.iter_mut().all(|child| child.0.wait().unwrap().success()));

    assert_eq!(users.map(|user| current(&memory, user)), texts);
    let mut all = texts.concat();
    all.sort();
    for step in [FILTER, OBSERVE, HEADINGS] {
        let mut read: Vec<_> = script.calls(step).iter().flat_map(shown).collect();
        read.sort();
        assert_eq!(read, all, "{step}");
    }
}
