//! What a program that embeds the engine adds: its own models, monitor and schedule.

use std::sync::Arc;

use parking_lot::Mutex;
use remanent::internal::{CustomModel, Generated, Prompt, Schedule, shared, with_model};
use remanent::{Chat, Endpoint, FactEdit, Provider};

use super::*;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Repeats what it is told, and knows only whether a text is about the sea.
struct Sailor;

impl CustomModel for Sailor {
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        _: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated, Failure> {
        let text = prompt.turns.last().ok_or("no turns")?.text.to_uppercase();
        Ok(Generated { text, ..Generated::default() })
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        let vector = |text: &&str| match *text {
            "flat" => vec![0.0, 0.0],
            "long" => vec![1.0; 3],
            text if text.contains("sea") => vec![3.0, 4.0],
            _ => vec![0.0, 2.0],
        };
        Ok(texts.iter().map(vector).collect())
    }
}

fn with_sailor(workflow: &str) -> Options {
    let mut config = config(json!({ "operations": { "own": { "workflow": workflow } } }));
    let endpoint = Some(Endpoint::new(Provider::Dummy, "sailor"));
    (config.llm, config.embedding, config.rerank) = (endpoint.clone(), endpoint.clone(), endpoint);
    with_model(Options::new().background(false).config(config), "sailor", Sailor)
}

#[test]
fn a_custom_model_answers_for_its_endpoints_and_is_checked_and_counted() {
    let probe = worker(|run, _| {
        let fault = |text| run.memory().embed(&[text]).unwrap_err().to_string();
        assert_eq!(run.memory().embed(&["the sea"])?, [[0.6, 0.8]]);
        assert!(fault("flat").contains("all zeros") && fault("long").contains("3 dimensions"));
        assert!(run.rank("a", &["b"]).unwrap_err().to_string().contains("does not rank"));
        Ok(Flow::Continue)
    });
    let heard = Arc::new(Mutex::new(Vec::new()));
    let own = Arc::clone(&heard);
    let options = with_sailor("probe").worker("probe", probe);
    let scratch = Scratch::new();
    let memory = scratch.open(options.on_cost(move |cost| own.lock().push(cost.clone())));

    run(&memory, "own", Value::Null);
    assert_eq!(memory.chat_with_memory(&Chat::new("ana", "ahoy")).unwrap().text, "AHOY");
    assert_eq!(cost(&memory, EMBED).failed_calls, 2);
    for total in memory.costs() {
        let heard = heard.lock();
        let calls = heard.iter().filter(|it| it.step == total.step).map(|it| it.calls);
        assert_eq!(calls.sum::<u64>(), total.calls, "{}", total.step);
    }
}

#[test]
fn a_worker_adds_edits_rescores_and_shares_values() {
    let write = worker(|run, _| {
        let id = run.add_fact(&NewFact::new("ignored", "Keeps bes"))?;
        run.edit_fact(&id, &FactEdit::new().text("Keeps bees"))?;
        run.add_fact(&NewFact::new("ana", "Rows on Sundays"))?;
        shared::<Mutex<String>>(run).lock().push_str(&run.operation());
        Ok(Flow::Continue)
    });
    let keep = worker(|run, _| {
        run.store()?;
        run.set("result", shared::<Mutex<String>>(run).lock().clone());
        Ok(Flow::Continue)
    });
    let no_bees = worker(|run, _| {
        run.rescore(|found| (!found.text.contains("bees")).then_some(1.0));
        Ok(Flow::Continue)
    });
    let operations = json!({
        "note": { "workflow": "write,keep" },
        "sift": { "workflow": "retrieve_obs_ins,no_bees,fuse_rerank" },
    });
    let options = options(config(json!({ "operations": operations })));
    let scratch = Scratch::new();
    let memory = scratch
        .open(options.worker("write", write).worker("keep", keep).worker("no_bees", no_bees));

    assert_eq!(run(&memory, "note", Value::Null), "note");
    assert_eq!(current(&memory, "ana"), ["Keeps bees", "Rows on Sundays"]);
    let sifted = run(&memory, "sift", Value::Null);
    assert!(sifted.contains("Rows") && !sifted.contains("bees"), "{sifted}");
}

#[test]
fn a_schedule_runs_the_operation_that_it_names_until_it_is_finished() {
    let brisk = json!({ "interval_time": 0.01 });
    let operations = json!({ "consolidate_memory": brisk, "reflect_and_reconsolidate": brisk });
    let scratch = Scratch::new();
    let memory = scratch.open(options(config(json!({ "operations": operations }))));
    assert_refused(Schedule::start(&memory, Some("list_memory")), "no background operation");

    let schedule = Schedule::start(&memory, Some("consolidate_memory")).unwrap();
    memory.add([note("m", "I live in Ghent")]).unwrap();
    wait_until("it is read", || current(&memory, "ana").len() == 1);
    schedule.finish();
    assert_eq!(cost(&memory, UPDATE).runs, 0);

    let _all = Schedule::start(&memory, None).unwrap();
    wait_until("Ana has a profile", || !profile(&memory).is_empty());
}
