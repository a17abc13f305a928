use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Run, Sandbox};

#[test]
fn every_field_is_stored() {
    let sandbox = Sandbox::new();
    let run = sandbox.line(
        "add --user ana --conversation c1 --id m7 --role Assistant --name Kit --agent tutor \
         --time 2024-03-01T09:30:00+01:00 --metadata n=7 --metadata s=\"7\" --metadata w=a=b \
         Due tomorrow",
    );
    assert_eq!(run.exits(0).stdout, "m7\n");
    let expected = json!({
        "user": "ana", "conversation": "c1", "id": "m7", "role": "assistant", "name": "Kit",
        "time": "2024-03-01T09:30:00+01:00", "text": "Due tomorrow", "agent": "tutor",
        "metadata": {"n": 7, "s": "7", "w": "a=b"},
        "dates": [{"text": "tomorrow", "from": "2024-03-02", "to": "2024-03-02"}],
    });
    assert_eq!(sandbox.exported(), [expected]);
}

#[test]
fn standard_input_is_one_message() {
    let sandbox = Sandbox::new();
    let reply = sandbox.feed(&["add", "--json", "-u", "ana", "-"], "\u{feff}one\ntwo\r\n").exits(0);
    let stored = &sandbox.exported()[0];
    assert_eq!(reply.json(), json!({"ids": [stored["id"]], "facts": 0}));
    assert_eq!(stored["text"], "one\ntwo");
}

#[test]
#[cfg(unix)]
fn times_are_local_unless_they_have_a_zone() {
    let sandbox = Sandbox::new().with("TZ", "CST-8");
    sandbox.line("add --user ana --time 2024-03-01T07:00 then").exits(0);
    sandbox.line("add --user ana now").exits(0);
    let stored = sandbox.exported();
    assert_eq!(stored[0]["time"], "2024-03-01T07:00:00+08:00");
    assert!(stored[1]["time"].as_str().unwrap().ends_with("+08:00"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let from_stdin = ["add", "--user", "ana", "-"];
    sandbox.line("add --user ana --time 01/02/2024 hi").exits(2).tells("ambiguous");
    sandbox.line("add --user ana --role boss hi").exits(2).tells("not a role");
    sandbox.line("add --user ana --metadata topic hi").exits(2).tells("KEY=VALUE");
    sandbox.line("add --user= hi").exits(1).tells("`user` is empty");
    sandbox.feed(&from_stdin, "").exits(1).tells("`text`");
    sandbox.feed(&from_stdin, b"caf\xE9").exits(1).tells("not valid UTF-8");
    for size in [(1 << 20) + 1, 3 << 20] {
        sandbox.feed(&from_stdin, "a".repeat(size)).exits(1).tells("text_bytes");
    }
    assert!(sandbox.exported().is_empty());
}

#[test]
fn processes_can_add_to_a_new_store_at_once() {
    let sandbox = Sandbox::new();
    let start = |_| sandbox.command(&["add", "--user", "ana", "the same words"]).spawn().unwrap();
    let children: Vec<_> = (0..8).map(start).collect();
    let acknowledged: BTreeSet<String> = (children.into_iter())
        .map(|child| Run::from(child.wait_with_output().unwrap()).exits(0).stdout.trim().into())
        .collect();
    assert_eq!(acknowledged.len(), 8);
    assert_eq!(BTreeSet::from_iter(sandbox.recall("words")), acknowledged);
}
