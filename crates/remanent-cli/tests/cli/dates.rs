//! Whether a user puts the day or the month first.

use serde_json::{Value, json};

use crate::support::Sandbox;

const OPERATION: &str = "My operation is on 03/04/2027.";

/// The first days of the dates in the user's best hit of a kind.
fn days(sandbox: &Sandbox, user: &str, kind: &str, query: &str) -> Vec<Value> {
    let recall = format!("recall --json --user {user} --kind {kind} {query}");
    let hit = sandbox.line(&recall).exits(0).json()["hits"][0].take();
    assert!(hit["text"].is_string(), "no {kind} for {user}");
    hit["dates"].as_array().into_iter().flatten().map(|date| date["from"].clone()).collect()
}

#[test]
fn each_users_own_dates_give_the_order_and_then_the_setting() {
    let sandbox = Sandbox::new();
    for line in [
        "--user ana I flew to Rome on 25/03/2027.",
        "--user ben I flew to Rome on 03/25/2027.",
        "--user cy --role assistant Your flight was on 03/25/2027.",
        "--user dee I flew to Rome on 25/03/2027, and back on 03/28/2027.",
    ] {
        sandbox.line(&format!("add {line}")).exits(0);
    }
    for (user, expected) in
        [("ana", &["2027-04-03"][..]), ("ben", &["2027-03-04"]), ("cy", &[]), ("dee", &[])]
    {
        sandbox.line(&format!("add --user {user} --id op {OPERATION}")).exits(0);
        for kind in ["message", "fact"] {
            assert_eq!(days(&sandbox, user, kind, "operation"), expected, "{user}'s {kind}");
        }
    }
    let fact =
        sandbox.line("facts --json --user ana add Sits an exam on 05/06/2027").exits(0).json();
    assert_eq!(fact["dates"][0]["from"], "2027-06-05");
    let edit = format!(
        "facts --json --user ana edit {} Sits an exam on 07/06/2027",
        fact["id"].as_str().unwrap()
    );
    assert_eq!(sandbox.line(&edit).exits(0).json()["dates"][0]["from"], "2027-06-07");

    sandbox.write("remanent.toml", "date_order = 'mdy'");
    for (user, expected) in [("ana", "2027-06-05"), ("cy", "2027-05-06")] {
        sandbox.line(&format!("add --user {user} The regatta is on 05/06/2027.")).exits(0);
        assert_eq!(days(&sandbox, user, "message", "regatta"), [expected]);
    }
    sandbox.with("REMANENT_DATE_ORDER", "uk").line("doctor").exits(1).tells("dmy or mdy");
}

#[test]
fn an_import_and_a_query_use_the_order_too() {
    let sandbox = Sandbox::new();
    let said = |id: &str, text: &str| json!({"id": id, "conversation": id, "time": "2027-02-01", "text": text});
    let mut messages = vec![
        said("op", OPERATION),
        said("march", "The vet visit is on 4 March."),
        said("april", "The dentist visit is on 3 April."),
        said("rome", "I fly to Rome on 25/03/2027."),
    ];
    messages.extend((0..250).map(|number| said(&number.to_string(), "Hello.")));
    sandbox.import(&messages);
    assert_eq!(days(&sandbox, "ana", "message", "operation"), ["2027-04-03"]);
    assert_eq!(sandbox.recall("visit on 3/4/27").iter().find(|id| *id != "op").unwrap(), "april");
}

#[test]
fn reindexing_resolves_the_dates_of_messages_facts_and_the_profile_again() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    sandbox.write("remanent.toml", "date_order = 'mdy'");
    sandbox.line(&format!("add --user ana {OPERATION}")).exits(0);
    sandbox.line("add --user ana I flew to Rome on 25/03/2027.").exits(0);
    assert_eq!(sandbox.line("export").stdout.matches("\"from\":\"2027-03-04\"").count(), 3);
    sandbox.line("reindex").exits(0);
    assert_eq!(sandbox.line("export").stdout.matches("\"from\":\"2027-04-03\"").count(), 3);
}
