//! How an LLM is chosen, and what its failure looks like.

use remanent_testkit::scripted::{Reply, Server};

use crate::served::Served;
use crate::support::Sandbox;

const ADD: &str = "add --user ana I live in Ghent.";

#[test]
fn a_key_or_a_url_alone_turns_no_llm_on() {
    let server = Server::start(|_| Reply::status(401));
    let sandbox = Sandbox::new().with("OPENAI_API_KEY", "k").with("OPENAI_BASE_URL", &server.url());
    let sandbox = sandbox.with("REMANENT_LLM_URL", &server.url());
    sandbox.line(ADD).exits(0).tells("It gave 1 fact.");
    sandbox.line(&format!("{ADD} --llm-url {}", server.url())).exits(1).tells("--llm MODEL");
    assert!(server.requests().is_empty());
}

#[test]
fn flags_change_the_files_llm_and_its_key_stays_with_its_server() {
    let [own, other] = [(); 2].map(|()| Server::start(|_| Reply::status(401)));
    let sandbox = Sandbox::new().with("REMANENT_CONFIG", "etc/a.toml");
    let llm = format!("[llm]\nmodel = 'filed'\nurl = '{}'\napi_key = 'private'", own.url());
    sandbox.write("etc/a.toml", format!("prompts = 'p.yaml'\n{llm}"));
    sandbox.write("etc/p.yaml", "info_filter: {en: Be strict.}");
    sandbox.line(ADD).exits(0).tells("kept");
    let request = &own.requests()[0];
    assert!(request.system().starts_with("Be strict.") && request.body["model"] == "filed");
    assert_eq!(request.headers["authorization"], "Bearer private");

    sandbox.line(&format!("{ADD} --llm flagged --llm-url {}", other.url())).exits(0);
    assert_eq!(other.requests()[0].body["model"], "flagged");
    assert!(!other.requests()[0].headers.contains_key("authorization"));
    let named = llm.replace("[llm]", "[workers.info_filter]\ngeneration_model = 'b'\n[llms.b]");
    sandbox.write("etc/a.toml", format!("{llm}\n{named}"));
    sandbox.line(&format!("{ADD} --llm none")).exits(0).tells("It gave 1 fact.");
}

#[test]
fn an_import_names_the_messages_whose_work_failed_and_keeps_them() {
    let server = Server::start(|_| Reply::text("No JSON here."));
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", r#"{"user": "ana", "id": "m1", "text": "I live in Ghent."}"#);
    let import = format!("import a.jsonl --llm tiny --llm-url {}", server.url());
    sandbox.line(&import).exits(1).tells("id m1 is kept").prints("1 failed and kept");
    assert_eq!(sandbox.line(&format!("{import} --json")).exits(1).json()["failed"][0]["id"], "m1");
    assert_eq!(sandbox.recall("Ghent"), ["m1"]);
    sandbox.line("import a.jsonl").exits(0).prints("1 fact found");
}

#[test]
fn an_outage_fails_an_import_too() {
    let server = Server::start(|_| Reply::status(401));
    let sandbox = Sandbox::new().with("REMANENT_LLM", "a").with("REMANENT_LLM_URL", &server.url());
    sandbox.write("a.jsonl", r#"{"user": "ana", "id": "m1", "text": "I live in Ghent."}"#);
    sandbox.line("import a.jsonl").exits(1).tells("kept").tells("401");
}

#[test]
fn a_fault_in_the_librarys_settings_is_placed_and_quotes_no_secret() {
    let sandbox = Sandbox::new().with("REMANENT_CONFIG", "remanent.toml");
    for (content, cause) in [
        ("threads = 1\n[llm]\nmodle = 'a'", "remanent.toml:3: unknown key `modle`"),
        ("\nllm = 'http://me:hunter2@host'", "remanent.toml:2: invalid type: text"),
        ("[workers.fuse_rerank]\nfuse_time = 2", "`fuse_time`"),
        ("[operations.mine]\nworkflow = 'set_query,nobody'", "`nobody`"),
    ] {
        sandbox.write("remanent.toml", content);
        assert!(!sandbox.line("doctor").exits(1).tells(cause).stderr.contains("hunter2"));
    }
}

#[test]
fn a_server_logs_failed_work_without_anyones_words() {
    let server = Server::start(|_| Reply::text("No JSON here."));
    let sandbox = Sandbox::new();
    for n in 0..6 {
        sandbox.line(&format!("facts add --user femke Keeps hive {n}")).exits(0);
    }
    sandbox.line("add --no-facts --user femke I live in Ghent.").exits(0);
    let sandbox = sandbox.with("REMANENT_LLM", "a").with("REMANENT_LLM_URL", &server.url());
    sandbox.line("facts add --user femke Keeps hive 7").exits(0);
    let key = sandbox.line("keys create").exits(0).stdout;
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let served = Served::logging_to(&sandbox, key.trim(), log.into());
    served.post("/v1/work/settle", &serde_json::json!({}));

    assert_eq!(served.items("/v1/work")[0]["operation"], "reflect_and_reconsolidate");
    let log = std::fs::read_to_string(sandbox.path("log")).unwrap();
    for work in ["consolidate_memory", "reflect_and_reconsolidate"] {
        assert!(log.lines().any(|line| line.contains(work) && line.contains("model")), "{log}");
    }
    assert!(["femke", "hive", "Ghent"].iter().all(|word| !log.contains(word)), "{log}");
}
