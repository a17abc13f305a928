use serde_json::json;

use crate::support::Sandbox;

fn beekeeper() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&[
        json!({"conversation": "x", "id": "a", "time": "2024-03-01T09:30Z", "name": "Ana",
               "text": "My bees swarmed yesterday.", "metadata": {"hive": 1}}),
        json!({"conversation": "y", "id": "b", "time": "2024-03-02T23:30Z", "role": "assistant",
               "text": "Feed the bees syrup.", "agent": "tutor", "metadata": {"hive": "1"}}),
        json!({"conversation": "z", "id": "c", "time": "2024-03-03T00:00Z", "text": "Bees sting."}),
        json!({"user": "ben", "id": "d", "text": "My bees swarmed too."}),
    ]);
    sandbox
}

#[test]
fn a_hit_shows_what_forget_needs() {
    let run =
        beekeeper().line("recall --user ana --kind message --limit 1 --explain swarmed").exits(0);
    let run = run.prints("2024-03-01 09:30  Ana  conversation x  id a\n");
    run.prints("My bees swarmed yesterday.").prints("yesterday = 2024-02-29").prints("score ");
}

#[test]
fn each_filter_narrows_the_hits() {
    let sandbox = beekeeper();
    for (filter, expected) in [
        ("", "abc"),
        ("--conversation x --conversation z", "ac"),
        ("--agent tutor", "b"),
        ("--role user", "ac"),
        ("--since 2024-03-02", "bc"),
        ("--until 2024-03-02", "ab"),
        ("--as-of 2024-03-02", "ab"),
        ("--as-of 2024-03-02T00:00", "a"),
        ("--metadata hive=1", "a"),
        ("--metadata hive=\"1\"", "b"),
        ("--exclude x a --exclude z c", "b"),
        ("--min-relevance 1", ""),
    ] {
        let mut ids = sandbox.recall(&format!("{filter} bees"));
        ids.sort();
        assert_eq!(ids.concat(), expected, "{filter}");
    }
}

#[test]
fn context_prints_the_block_alone() {
    let sandbox = beekeeper();
    let question = "recall --user ana --now 2024-04-01 bees swarmed";
    let block = sandbox.line(&format!("{question} --context")).exits(0).prints("2024-04-01").stdout;
    assert_eq!(sandbox.line(&format!("{question} --json")).json()["context"], block.trim_end());
    assert_eq!(sandbox.line(&format!("{question} --context --max-tokens 5")).exits(0).stdout, "");
    assert_eq!(sandbox.line("recall --user ana --context quantum gravity").exits(0).stdout, "");
}

#[test]
fn a_long_message_is_shown_by_its_best_part() {
    let sandbox = Sandbox::new();
    let text = "The weather stayed dull all day. ".repeat(200) + "The safe is behind the atlas.";
    sandbox.import(&[json!({"text": text})]);
    let run = sandbox.feed(&["recall", "--user", "ana", "-"], "atlas\n").exits(0);
    assert!(run.prints("… ").prints("behind the atlas").stdout.len() < text.len() / 3);
}

#[test]
fn an_unknown_user_is_pointed_out() {
    let run = beekeeper().line("recall --user anna bees").exits(0).tells("has no messages");
    assert_eq!(run.stdout, "");
}
