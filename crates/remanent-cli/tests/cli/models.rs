//! Recall by meaning, and what happens when the model is absent or changes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use serde_json::json;

use crate::support::{MODEL, Run, Sandbox, model_cache, skip};

fn add_three(sandbox: &Sandbox) {
    sandbox.import(&[
        json!({"conversation": "a", "id": "tax", "text": "The tax return is finally filed."}),
        json!({"conversation": "b", "id": "dog", "text": "Our puppy barks at the postman."}),
        json!({"conversation": "c", "id": "tap", "text": "A plumber fixed the kitchen tap."}),
    ]);
}

#[test]
fn an_added_message_is_found_by_meaning() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    add_three(&sandbox);
    let added = sandbox.line("add --user ana --id music I play the cello and the piano").exits(0);
    assert_eq!(added.stderr, "It gave 1 fact.\n");
    assert_eq!(sandbox.recall("musical instruments")[0], "music");
    sandbox.line("doctor").exits(0).prints(MODEL).prints("4 messages");
}

#[test]
fn deep_recall_uses_the_reranker_or_says_why_not() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    add_three(&sandbox);
    let question =
        "recall --kind message --json --user ana --deep --explain Who does the dog bark at?";
    sandbox.line(&format!("{question} --reranker none")).exits(0).tells("was not used");
    let run = sandbox.line(question).exits(0);
    if run.stderr.contains("was not used") {
        return skip(&run.stderr).unwrap_or(());
    }
    let best = &run.json()["hits"][0];
    assert_eq!(best["id"], "dog");
    assert!(best["explain"]["reranker"].as_f64().unwrap() > 0.0);
}

#[test]
fn offline_with_no_model_keywords_work_and_it_is_said() {
    let sandbox = Sandbox::new().with("REMANENT_MODEL", "").with("HF_HUB_OFFLINE", "1");
    let sandbox = sandbox.with("HF_HOME", "empty").with("HF_HUB_CACHE", "empty/hub");
    sandbox.line("add --user ana --id bees I keep bees").exits(0).tells("keywords only");
    let recalled = sandbox
        .line("recall --kind message --json --user ana bees")
        .exits(0)
        .tells("keywords only");
    assert_eq!(recalled.json()["hits"][0]["id"], "bees");
    assert_eq!(recalled.json()["notices"][0]["code"], "keywords_only");
    sandbox.line("demo").exits(0).prints("by keywords only");
    assert_eq!(sandbox.line("doctor --json").exits(1).json()["healthy"], false);
    assert_eq!(sandbox.line("reindex --json").exits(1).json()["error"]["code"], "model");
}

#[test]
fn reindex_embeds_what_was_stored_without_a_model() {
    let Some(sandbox) = Sandbox::new().needing(MODEL) else { return };
    add_three(&sandbox);
    let sandbox = sandbox.with("REMANENT_MODEL", "");
    sandbox.line("doctor").exits(1).prints("remanent reindex");
    sandbox.line("reindex").exits(0).prints("Embedded 3 of 3 messages");
    assert_eq!(sandbox.recall("noisy dog")[0], "dog");
}

#[test]
fn a_change_of_model_is_noticed_and_reindex_mends_it() {
    let Some(sandbox) = Sandbox::with_model().and_then(|s| s.needing("e5-small-v2")) else {
        return;
    };
    add_three(&sandbox);
    sandbox
        .line("recall --kind message --user ana --model e5-small-v2 puppy")
        .exits(0)
        .tells("reindex");
    sandbox.line("doctor --model e5-small-v2").exits(1).prints("another model");
    let serve = ["serve", "--listen", "127.0.0.1:0", "--model", "e5-small-v2"];
    let mut server = sandbox.command(&serve).spawn().unwrap();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    server.kill().unwrap();
    Run::from(server.wait_with_output().unwrap()).tells("remanent reindex");

    let done = sandbox.line("reindex --json --model e5-small-v2").exits(0).json();
    assert_eq!(done, json!({"model": "e5-small-v2", "messages": 3, "embedded": 3, "notices": []}));
    sandbox.line("doctor").exits(0).prints("e5-small-v2");
    assert_eq!(sandbox.recall("noisy dog")[0], "dog");
}

/// Copies the default model's files to a folder of the sandbox, and returns the weights' path.
fn copy_model(sandbox: &Sandbox, folder: &str) -> PathBuf {
    let cache = std::env::var_os("HF_HUB_CACHE").map_or(model_cache().join("hub"), PathBuf::from);
    let model = cache.join(format!("models--sentence-transformers--{MODEL}"));
    let commit = fs::read_to_string(model.join("refs/main")).unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let content = fs::read(model.join("snapshots").join(commit.trim()).join(name)).unwrap();
        sandbox.write(&format!("{folder}/{name}"), content);
    }
    sandbox.path(folder).join("model.safetensors")
}

fn zero_the_end(file: &PathBuf) {
    let mut content = fs::read(file).unwrap();
    let start = content.len() - (8 << 20);
    content[start..].fill(0);
    fs::write(file, content).unwrap();
}

#[test]
fn a_damaged_model_writes_no_vectors_and_doctor_names_it() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let sandbox = sandbox.with("HF_HUB_CACHE", "hub").with("HF_HUB_OFFLINE", "1");
    let (model, commit) = (format!("hub/models--sentence-transformers--{MODEL}"), "1".repeat(40));
    let snapshot = format!("{model}/snapshots/{commit}");
    sandbox.write(&format!("{model}/refs/main"), commit);
    let weights = copy_model(&sandbox, &snapshot);
    add_three(&sandbox);
    let record =
        sandbox.path(&snapshot.replace("snapshots", ".verified")).join("model.safetensors");
    let stamp = fs::read_to_string(&record).unwrap();

    zero_the_end(&weights);
    let report = sandbox.line("doctor").exits(1).prints("model.safetensors").prints("damaged");
    assert!(!report.stdout.contains("reindex"), "{}", report.stdout);
    sandbox.line("reindex").exits(1).tells("published checksum");
    sandbox.line("add --user ana --id music I play the cello").exits(0).tells("published checksum");

    // Damage that leaves the file's times alone gets past loading, but still writes nothing.
    #[cfg(unix)]
    for (line, status) in [("reindex", 1), ("add --user ana I keep bees", 0)] {
        use std::os::unix::fs::MetadataExt;
        let (it, checksum) = (fs::metadata(&weights).unwrap(), &stamp[..64]);
        let identity =
            Some((it.len(), it.modified().ok(), (it.ino(), it.ctime(), it.ctime_nsec())));
        fs::write(&record, format!("{checksum} {identity:?}")).unwrap();
        sandbox.line(line).exits(status).tells("the next command");
    }

    copy_model(&sandbox, &snapshot);
    assert_eq!(sandbox.recall("noisy dog")[0], "dog");
    let done = sandbox.line("reindex --json").exits(0).json();
    assert_eq!(done["embedded"], done["messages"].as_u64().unwrap() - 3);
}

#[test]
fn a_folder_that_happens_to_be_here_does_not_replace_a_model() {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let id = format!("sentence-transformers/{MODEL}");
    for folder in [MODEL, &id] {
        sandbox.write(&format!("{folder}/config.json"), "{}");
        sandbox.write(&format!("{folder}/model.safetensors"), "");
    }
    add_three(&sandbox);
    sandbox.line("doctor").exits(0).prints("every message is embedded");
    sandbox.line(&format!("doctor --model {id}")).exits(0);
    sandbox.line(&format!("doctor --model ./{MODEL}")).exits(1).prints("tokenizer.json");
}
