use serde_json::json;

use crate::support::Sandbox;

fn is_on_disk(sandbox: &Sandbox, word: &str) -> bool {
    sandbox.files_in("data").iter().any(|file| {
        std::fs::read(file).unwrap().windows(word.len()).any(|bytes| bytes == word.as_bytes())
    })
}

#[test]
fn no_byte_of_what_is_forgotten_remains() {
    let sandbox = Sandbox::new();
    sandbox.import(&[
        json!({"conversation": "a", "id": "1", "text": "the quokka"}),
        json!({"conversation": "a", "id": "2", "text": "the axolotl"}),
        json!({"conversation": "b", "id": "1", "text": "the pangolin"}),
        json!({"user": "ben", "conversation": "a", "id": "1", "text": "the narwhal"}),
    ]);
    for (what, word) in [
        ("--conversation a --message 1", "quokka"),
        ("--conversation a", "axolotl"),
        ("--all", "pangolin"),
    ] {
        assert!(is_on_disk(&sandbox, word));
        sandbox.line(&format!("forget --user ana {what}")).exits(0).prints("Erased 1 message.");
        assert!(!is_on_disk(&sandbox, word));
        assert!(sandbox.recall(word).is_empty());
    }
    assert_eq!(
        sandbox.line("forget --json --user ben --all").json(),
        json!({"messages": 1, "facts": 0})
    );
}

#[test]
fn nothing_is_erased_unless_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.import(&[json!({"id": "1", "text": "keep me"})]);
    for unclear in ["", "--message 1", "--all --message 1", "--all --conversation default"] {
        sandbox.line(&format!("forget --user ana {unclear}")).exits(2);
    }
    sandbox.line("forget --user ana --conversation=").exits(1).tells("empty");
    sandbox.line("forget --user ana --conversation other").exits(0).prints("Nothing matched");
    assert_eq!(sandbox.exported().len(), 1);
}

#[test]
fn a_dry_run_possible_copies_and_reviving() {
    let sandbox = Sandbox::new();
    let lines = [
        json!({"conversation": "a", "id": "1", "time": "2020-01-01", "text": "My PIN is 4417"}),
        json!({"conversation": "a", "id": "2", "role": "assistant", "text": "Noted, 4417"}),
        json!({"conversation": "b", "id": "3", "role": "assistant", "text": "Was it 4417?"}),
    ];
    sandbox.import(&lines);
    let (export, forget) =
        (sandbox.line("export").stdout, "forget --user ana --conversation a --message 1");
    sandbox.line(&format!("{forget} --dry-run")).exits(0).prints("Would redact 1 record.");
    assert_eq!(sandbox.line("export").stdout, export);
    sandbox.line(forget).exits(0).prints("Redacted 1 record.").prints("message 3 in b");
    sandbox.line("forget --user ana --text 4417").exits(0).prints("Redacted 1 record.");

    sandbox.write("export.jsonl", &export);
    sandbox.line("import export.jsonl").exits(0).prints("forgotten and left out (--revive");
    assert!(!is_on_disk(&sandbox, "4417"));
    sandbox.line("import --revive export.jsonl").exits(0).prints("1 message added, 2 replaced");
    sandbox.line("forget --user ana --before 2021-01-01").exits(0).prints("Erased 1 message");
}
