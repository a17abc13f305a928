//! `facts` and `profile`, and what the other commands say of facts.

use serde_json::{Value, json};

use crate::support::{Sandbox, lines};

fn mover() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&[
        json!({"id": "a", "time": "2024-01-10T09:00Z", "text": "I live in Ghent."}),
        json!({"id": "b", "time": "2024-02-10T09:00Z", "text": "I am allergic to walnuts."}),
        json!({"id": "c", "time": "2024-06-10T09:00Z", "text": "I moved to Tartu."}),
    ]);
    sandbox
}

fn listed(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    let page = sandbox.line(&format!("facts --json --user ana {flags}")).exits(0).json();
    assert_eq!(page["next"], Value::Null);
    page["items"].as_array().unwrap().clone()
}

/// The last word of each fact.
pub fn gist(sandbox: &Sandbox, flags: &str) -> String {
    let last = |fact: &Value| fact["text"].as_str().unwrap().rsplit(' ').next().unwrap().to_owned();
    listed(sandbox, flags).iter().map(last).collect::<Vec<_>>().join(" ").replace('.', "")
}

fn id_of(sandbox: &Sandbox, word: &str) -> String {
    let all = listed(sandbox, "--all");
    let fact = all.iter().find(|fact| fact["text"].as_str().unwrap().contains(word));
    fact.unwrap()["id"].as_str().unwrap().into()
}

#[test]
fn every_page_is_listed_and_each_filter_narrows_it() {
    let sandbox = mover();
    sandbox.write("remanent.toml", "[limits]\npage_size = 1");
    sandbox.line("facts add --user ana --subject Bo --agent coach Plays the oboe").exits(0);
    for (flags, expected) in [
        ("", "walnuts Tartu oboe"),
        ("--all", "Ghent walnuts Tartu oboe"),
        ("--as-of 2024-02-10", "Ghent walnuts"),
        ("--kind observation", "walnuts Tartu"),
        ("--kind manual", "oboe"),
        ("--subject bo", "oboe"),
        ("--agent coach", "oboe"),
    ] {
        assert_eq!(gist(&sandbox, flags), expected, "{flags}");
    }
    sandbox.line("facts --user ana --kind rumour").exits(2).tells("`observation`");
    sandbox.line("facts").exits(1).tells("--user");
    sandbox.line("facts --user ana --subject Bo add Sings").exits(1).tells("only --user");
}

#[test]
fn what_replaced_what_is_shown() {
    let sandbox = mover();
    let (old, new) = (id_of(&sandbox, "Ghent"), id_of(&sandbox, "Tartu"));
    sandbox.line("facts --user ana").prints(&format!("replaces {old}: I live in Ghent"));
    let history = sandbox.line("facts --user ana --all").prints(&format!("{old}  superseded"));
    history.prints(&format!("replaced 2024-06-10 09:00 by {new}"));
    let hits = sandbox.line("recall --user ana --kind fact Ghent").exits(0);
    assert!(!hits.prints(&format!("fact {old}  superseded")).stdout.contains("conversation"));
    let profile = sandbox.line("profile --user ana").exits(0).prints("Tartu").prints("walnuts");
    assert!(!profile.stdout.contains("Ghent"));
}

#[test]
fn a_fact_can_be_added_edited_and_restored() {
    let sandbox = mover();
    let (ghent, walnuts) = (id_of(&sandbox, "Ghent"), id_of(&sandbox, "walnuts"));
    let change = |words: &str| sandbox.line(&format!("facts --user ana {words}"));
    change(&format!("restore {ghent}")).exits(0);
    change(&format!("edit {walnuts} Allergic to pecans")).exits(0).prints(&walnuts);
    assert_eq!(gist(&sandbox, ""), "Ghent pecans Tartu");
    sandbox.line("profile --user ana").prints("pecans");

    change(&format!("add --replaces {walnuts} --expires 2999-01-01 Avoids cashews")).exits(0);
    assert_eq!(gist(&sandbox, ""), "Ghent Tartu cashews");
    let cashews = id_of(&sandbox, "cashews");
    change(&format!("edit {cashews} --expires 2020-01-01")).exits(0).prints("expired");
    assert_eq!(gist(&sandbox, ""), "Ghent Tartu");
    change(&format!("edit {cashews} --never-expires")).exits(0);
    assert_eq!(gist(&sandbox, ""), "Ghent Tartu cashews");
    change(&format!("edit {cashews}")).exits(2);
    change("restore nothing").exits(1).tells("no fact with the id");
}

#[test]
fn a_forgotten_fact_leaves_the_profile_and_its_message() {
    let sandbox = mover();
    let forget = format!("forget --user ana --fact {}", id_of(&sandbox, "walnuts"));
    sandbox.line(&forget).exits(0).prints("Erased 1 fact.");
    assert!(!sandbox.line("export").stdout.contains("walnuts"));
    sandbox.line(&forget).exits(0).prints("Nothing matched");
    let run = sandbox.line("forget --user ana --conversation default --message c");
    run.prints("Erased 1 message and 1 fact.");
    sandbox.line("profile --user ana").prints("Ghent");
}

#[test]
fn writing_says_how_many_facts_it_gave() {
    let sandbox = Sandbox::new();
    sandbox.line("add --user ana I work as a welder.").exits(0).tells("It gave 1 fact.");
    assert_eq!(sandbox.line("add --json --user ana Thanks!").json()["facts"], 0);
    let file = [json!({"id": "a", "text": "I live in Ghent."}), json!({"id": "b", "text": "Hi!"})];
    sandbox.write("a.jsonl", lines(&file));
    let run = sandbox.line("import --each --user bo a.jsonl").exits(0).prints("1 fact found");
    run.prints("id a: 1 fact\n").prints("id b: 0 facts\n");
    let brief = sandbox.line("import --json --user cy a.jsonl").json();
    assert_eq!((&brief["facts"], &brief["failed"]), (&json!(1), &json!([])));
    assert!(brief["inputs"][0].get("outcomes").is_none());
    let full = sandbox.line("import --json --each --user di a.jsonl").json();
    assert_eq!(full["inputs"][0]["outcomes"][0]["facts"], 1);
}

#[test]
fn facts_can_be_turned_off_and_read_later() {
    let sandbox = Sandbox::new();
    sandbox.line("add --no-facts --user ana I live in Ghent.").exits(0);
    sandbox.write("remanent.toml", "facts = false");
    sandbox.line("add --user ana I am allergic to walnuts.").exits(0);
    assert_eq!(gist(&sandbox, ""), "");
    sandbox.line("reindex --facts --user ana").exits(1).tells("turned off");
    let sandbox = sandbox.with("REMANENT_FACTS", "True");
    sandbox.line("reindex --facts --user ana").exits(0).prints("Found 2 new facts");
    sandbox.line("reindex --facts --user ana").exits(0).prints("Found 0 new facts");
    sandbox.line("reindex --facts").exits(2);
}
