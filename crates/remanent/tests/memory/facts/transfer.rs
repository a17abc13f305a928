//! Facts in exports and imports.

use remanent::{FactEdit, NewFact};

use super::*;

#[test]
fn an_export_carries_facts_with_their_ids_history_and_edits() {
    let (from, to) = (Scratch::new(), Scratch::new());
    let (memory, copy) = (from.keywords(), to.keywords());
    remember(&memory, moves());
    memory.restore_fact("ana", &fact_with(&memory, "Ghent").id).unwrap();
    let edit = FactEdit::new().text("Lives near Graz");
    memory.edit_fact("ana", &fact_with(&memory, "Graz").id, &edit).unwrap();
    memory.add_fact(&NewFact::new("ana", "Keeps hens").expires_at(time("2999-01-01"))).unwrap();
    memory.settle(None).unwrap();

    let export = exported(&memory, None);
    for _ in 0..2 {
        assert_eq!(copy.import_from(export.as_bytes(), None).unwrap().problems, []);
        assert_eq!(all(&copy), all(&memory));
        assert_eq!(exported(&copy, None), export);
    }
}

#[test]
fn an_import_counts_each_messages_facts() {
    let store = Scratch::new();
    let memory = store.keywords();
    let lines = "{\"text\": \"I keep hens. I play the viola.\"}\n{\"text\": \"thanks!\"}\n{\"remanent_fact\": 7}";
    let imported = memory.import_from(lines.as_bytes(), Some("ana")).unwrap();
    let outcomes: Vec<_> = imported.outcomes.iter().map(|it| (it.facts, it.pending)).collect();
    assert_eq!(outcomes, [(2, false), (0, false)]);
    assert!(imported.problems[0].to_string().contains("line 3"));
}

#[test]
fn a_fact_with_an_impossible_span_is_refused() {
    let (from, to) = (Scratch::new(), Scratch::new());
    let (memory, copy) = (from.keywords(), to.keywords());
    remember(&memory, [on("2024-01-10", "I keep hens.")]);
    for (start, end) in [(9, 2), (u64::MAX, u64::MAX)] {
        let span = format!(r#""start":{start},"end":{end}"#);
        let export = exported(&memory, None).replace(r#""start":0,"end":12"#, &span);
        let problems = copy.import_from(export.as_bytes(), None).unwrap().problems;
        assert!(format!("{problems:?}").contains("`span`"), "{problems:?}");
    }
}
