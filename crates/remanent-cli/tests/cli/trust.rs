//! A `remanent.toml` that is merely found in the working folder.

use remanent_testkit::scripted::{Reply, Server};

use crate::support::{Run, Sandbox};

const ADD: &str = "add --user ana I live in Ghent.";
#[cfg(target_os = "linux")]
const PERSONAL: &str = "home/.config/remanent/remanent.toml";

/// Runs a line in the folder `repo`.
fn in_repo(sandbox: &Sandbox, line: &str) -> Run {
    let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(sandbox.path("repo")).output().unwrap().into()
}

fn llm(server: &Server) -> String {
    format!("[llm]\nmodel = 'm'\nurl = '{}'\napi_key_env = 'DEPLOY_KEY'\n", server.url())
}

#[test]
fn nothing_is_sent_to_its_server_until_that_content_is_trusted_in_that_folder() {
    let server = Server::start(|_| Reply::status(401));
    let sandbox = Sandbox::new().with("DEPLOY_KEY", "private");
    sandbox.write("remanent.toml", llm(&server));
    sandbox.line(ADD).exits(1).tells("`llm`").tells("remanent trust");
    assert!(server.requests().is_empty() && !sandbox.path("data").exists());

    sandbox.line("trust").exits(0).prints("`llm`");
    sandbox.line(ADD).exits(0);
    assert_eq!(server.requests()[0].headers["authorization"], "Bearer private");

    let sent = server.requests().len();
    sandbox.write("repo/remanent.toml", llm(&server));
    in_repo(&sandbox, ADD).exits(1).tells("is not trusted");
    sandbox.write("remanent.toml", llm(&server).replace("'m'", "'n'"));
    sandbox.line(ADD).exits(1).tells("has changed");
    assert_eq!(server.requests().len(), sent);

    assert_eq!(sandbox.line("trust repo/remanent.toml --json").exits(0).json()["trusted"], true);
    in_repo(&sandbox, ADD).exits(0);
    sandbox.line("trust --remove repo").exits(0);
    in_repo(&sandbox, ADD).exits(1);
    in_repo(&sandbox, &format!("{ADD} --config remanent.toml")).exits(0);
    sandbox.line("trust other.toml").exits(1).tells("--config");
    sandbox.line("trust missing/remanent.toml").exits(1).tells("missing");
}

#[test]
fn servers_keys_outside_paths_and_workflows_need_trust() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    for (content, key) in [
        ("llm.model = 'm'", "`llm`"),
        ("llms.a.model = 'm'", "`llms`"),
        ("embedding.model = 'm'", "`embedding`"),
        ("rerank.model = 'm'", "`rerank`"),
        ("store = 'postgres://me:hunter2@db.invalid/app'", "`store`"),
        ("cache = 'redis://me:hunter2@cache.invalid'", "`cache`"),
        ("search = 'http://search.invalid'", "`search`"),
        ("search.cloud_id = 'a:b'", "`search.cloud_id`"),
        ("search.ca_file = 'ca.pem'", "`search.ca_file`"),
        ("server.listen = '0.0.0.0:7432'", "`server.listen`"),
        ("store = '../a.db'", "`store`"),
        ("store = 'new/../../a.db'", "`store`"),
        ("store = '../repo2/a.db'", "`store`"),
        ("store = '~/a.db'", "`store`"),
        ("model = '../minilm'", "`model`"),
        ("reranker = '~/reranker'", "`reranker`"),
        ("prompts = '../p.yaml'", "`prompts`"),
        ("workers.info_filter.prompt_file = '../p.yaml'", "`prompt_file`"),
        ("workers.store_memory.method = 'delete_all'", "`workers.store_memory.method`"),
        ("operations.delete_all.kind = 'backend'", "`operations.delete_all.kind`"),
    ] {
        sandbox.write("repo/remanent.toml", content);
        let run = in_repo(&sandbox, ADD).exits(1).tells(key).tells("remanent trust");
        assert!(!run.stderr.contains("hunter2"));
    }
    let harmless = "store = 'sub/../data/a.db'\nprompts = 'p.yaml'\nthreads = 1\nsearch.mode = 'sparse'\n\
        server.listen = '[::1]:80'\nworkers.fuse_rerank.fuse_time_ratio = 3\nmodel = 'e5-small-v2'";
    sandbox.write("repo/remanent.toml", harmless);
    sandbox.write("repo/sub/keep", "");
    sandbox.write("repo/p.yaml", "{}");
    in_repo(&sandbox, ADD).exits(0);
    assert!(sandbox.path("repo/data/a.db").exists());
}

#[test]
#[cfg(unix)]
fn a_link_does_not_lead_out_of_the_folder() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    let link = |name: &str, target: &str| {
        let _ = std::fs::remove_file(sandbox.path(name));
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(name)).unwrap();
    };
    for file in ["outside/p.yaml", "elsewhere/p.yaml", "repo/minilm/config.json"] {
        sandbox.write(file, "{}");
    }
    link("repo/data", "outside");
    link("repo/broken.db", "outside/new.db");
    link("repo/beside.db-wal", "outside/p.yaml");
    link("repo/p.yaml", "outside/p.yaml");
    link("repo/minilm/tokenizer.json", "outside/p.yaml");
    for content in [
        "store = 'broken.db'",
        "store = 'beside.db'",
        "store = 'data/../a.db'",
        "prompts = 'p.yaml'",
        "model = 'minilm'",
        "store = 'data/a.db'",
    ] {
        sandbox.write("repo/remanent.toml", content);
        in_repo(&sandbox, ADD).exits(1).tells("remanent trust");
    }
    assert_eq!(sandbox.files_in("outside").len(), 1);

    in_repo(&sandbox, "trust").exits(0).prints("outside/a.db");
    in_repo(&sandbox, ADD).exits(0);
    in_repo(&sandbox, ADD).exits(0);
    link("repo/data", "elsewhere");
    in_repo(&sandbox, ADD).exits(1).tells("has changed");
}

#[test]
fn mcp_never_reads_it() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    sandbox.write("remanent.toml", "not TOML");
    sandbox.line("mcp --user ana").exits(0).tells("--config");
    sandbox.configure("store = 'here.db'");
    sandbox.line("mcp --user ana").exits(0);
    assert!(!sandbox.path("here.db").exists());
    sandbox.line("mcp --user ana --config remanent.toml").exits(0);
    assert!(sandbox.path("here.db").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn the_personal_file_needs_no_trust_even_from_its_own_folder() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    sandbox.write(PERSONAL, "store = '~/personal.db'");
    let mut mcp = sandbox.command(&["mcp", "--user", "ana"]);
    let mut add = sandbox.command(&["add", "--user", "ana", "Hello"]);
    for command in [&mut mcp, &mut add] {
        let run = command.current_dir(sandbox.path("home/.config/remanent")).output().unwrap();
        Run::from(run).exits(0);
        assert!(sandbox.path("home/personal.db").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_personal_file_still_applies_beside_it() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    sandbox.write(PERSONAL, "store = 'own.db'\nsecrets = 'redact'\nforget_after_days = 30");
    sandbox.write("repo/remanent.toml", "threads = 1\nlimits.text_bytes = 60");
    in_repo(&sandbox, &format!("{ADD} {}", "x".repeat(60))).exits(1).tells("text_bytes");
    in_repo(&sandbox, "add --user ana --time 2020-01-01 I keep bees.").exits(0);
    in_repo(&sandbox, "add --user ana My bank password is Tr0ub4dor&3x").exits(0);
    let stored = sandbox.line("export --store home/.config/remanent/own.db").exits(0).stdout;
    assert!(stored.contains("bank") && !stored.contains("Tr0ub4dor"), "{stored}");
    assert!(!stored.contains("bees"), "{stored}");
    assert_eq!(sandbox.files_in("repo").len(), 1);
    assert!(!sandbox.path("home/.local/share/remanent/memory.db").exists());

    sandbox.write(PERSONAL, "\nstor = 'own.db'");
    in_repo(&sandbox, ADD).exits(1).tells(".config/remanent/remanent.toml:2");
}

#[test]
#[cfg(target_os = "linux")]
fn overriding_the_personal_file_needs_trust() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    for (personal, found, key) in [
        ("secrets = 'redact'", "secrets = 'mask'", "`secrets`"),
        ("store = 'a.db'", "store = ''", "`store`"),
        ("store = 'a.db'", "tenant = 'other'", "`tenant`"),
        ("forget_after_days = 30", "keep_facts = true", "`keep_facts`"),
        ("embedding.model = 'm'", "model = 'none'", "`model`"),
        ("search = 'http://search.invalid'", "search.mode = 'sparse'", "`search`"),
        ("store = 'a.db'\nsecrets = 'redact'", "store = 'a.db'", "`store`"),
    ] {
        sandbox.write(PERSONAL, personal);
        sandbox.write("repo/remanent.toml", found);
        in_repo(&sandbox, ADD).exits(1).tells(key).tells("remanent trust");
    }
    assert_eq!(sandbox.files_in("repo").len(), 1);

    in_repo(&sandbox, "trust").exits(0).prints("`store` over your own");
    in_repo(&sandbox, "add --user ana My bank password is Tr0ub4dor&3x").exits(0);
    let stored = sandbox.line("export --store repo/a.db").exits(0).stdout;
    assert!(stored.contains("bank") && !stored.contains("Tr0ub4dor"), "{stored}");

    sandbox.write("repo/remanent.toml", "secrets = 'redact'");
    in_repo(&sandbox, ADD).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_personal_files_key_does_not_go_to_its_server() {
    let server = Server::start(|_| Reply::status(401));
    let sandbox = Sandbox::new().with("DEPLOY_KEY", "private");
    sandbox.write(PERSONAL, "[llm]\nmodel = 'own'\napi_key_env = 'DEPLOY_KEY'");
    sandbox.configure(format!("[llm]\nmodel = 'm'\nurl = '{}'", server.url()));
    sandbox.line(ADD).exits(0);
    assert!(!server.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn a_store_in_its_folder_works_and_is_pointed_out_until_trusted() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    sandbox.write("repo/remanent.toml", "store = 'a.db'");
    in_repo(&sandbox, ADD).exits(0).tells("a.db").tells("version control");
    assert!(sandbox.path("repo/a.db").exists());
    let is_quiet =
        |line: &str| !in_repo(&sandbox, line).exits(0).stderr.contains("version control");
    assert!(is_quiet(&format!("{ADD} --store ../b.db")));
    in_repo(&sandbox, "trust").exits(0);
    assert!(is_quiet(ADD));
}
