//! What is in a user's message without being their words: our own blocks, and attachments.

use remanent::{HitKind, Role};

use crate::llm::script::{FactQuery, Script, current, json};
use crate::support::*;

#[test]
fn a_block_that_is_stored_again_revives_nothing_and_does_not_nest() {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    for is_escaped in [false, true] {
        let script = Script::new();
        let memory = script.scratch.keywords();
        let said = "I have news. I live in Ghent. It is lovely.";
        remember(&memory, [note("1", said).time(time("2024-01-10"))]);
        let block = memory.recall(&ask("Do I live in Ghent?")).unwrap().context;
        assert!(block.contains("Ghent"));
        let block = if is_escaped { escape(&block) } else { block };
        remember(&memory, [note("2", "I moved to Lyon.").time(time("2024-03-10"))]);
        let before = current(&memory, "ana");

        let prompt = format!("{block}\n\nI play the cello.");
        remember(&memory, [note("3", &prompt), note("4", &block)]);
        assert_eq!(current(&memory, "ana"), [&before[..], &["I play the cello.".into()]].concat());
        assert_eq!(texts(&memory, "ana")[2], prompt);

        let recalled = memory.recall(&ask("Ghent cello").kind(HitKind::Message)).unwrap();
        let hit = |id| recalled.hits.iter().find(|hit| hit.id == id).map(|hit| &*hit.text);
        assert_eq!((hit("3"), hit("4")), (Some("I play the cello."), None));
        assert_eq!(recalled.context.matches("Quotations from").count(), 1, "{}", recalled.context);

        let mut config = script.config(json!({}));
        config.embedding = Some(script.endpoint("bag"));
        let served = script.scratch.open(remanent::Options::new().background(false).config(config));
        served.reconsolidate("ana").unwrap();
        let sent: String = script.requests().iter().map(|it| it.body.to_string()).collect();
        assert!(sent.contains("cello") && !sent.contains("Quotations from"));
    }
}

#[test]
fn an_attachment_is_searchable_and_gives_no_facts() {
    let cv = "I am a nurse. I live in Leeds. I am allergic to penicillin.";
    let export = json!([{ "uuid": "c", "chat_messages": [{
        "uuid": "m", "sender": "human", "text": "I keep bees. Please check Tom's CV.",
        "attachments": [{ "file_name": "cv.txt", "extracted_content": cv }],
    }]}]);
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    memory.import_from(export.to_string().as_bytes(), Some("ana")).unwrap();
    let inline = format!("<attachment name=cv.txt>\n{cv}\n</attachment>\nI play the cello.");
    let part = json!({ "type": "file", "text": cv });
    remember(&memory, [note("inline", &inline), note("part", "").parts(vec![part])]);

    let facts = memory.facts(&FactQuery::new("ana")).unwrap().items;
    assert_eq!(
        Vec::from_iter(facts.iter().map(|it| &*it.text)),
        ["I keep bees.", "I play the cello."]
    );
    let hits = memory.recall(&ask("nurse in Leeds")).unwrap().hits;
    let role =
        |id| hits.iter().find(|hit| hit.id == id && hit.text.contains(cv)).and_then(|it| it.role);
    assert_eq!([role("m-attachment-1"), role("inline")], [Some(Role::Tool), Some(Role::User)]);
}

#[test]
fn a_users_own_dated_log_is_recalled() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let log = "[Mon 2026-03-02] user: I live in Oslo.\n[Mon 2026-03-02] assistant: Nice.";
    remember(&memory, [note("1", log)]);
    let hits = memory.recall(&ask("Oslo")).unwrap().hits;
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| &*hit.text)), [log]);
}
