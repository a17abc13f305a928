use serde_json::json;

use crate::served::Served;
use crate::support::Sandbox;

const SAID: &str = "My wifi password is hunter22.";
const RECALL: &str = "recall --user ana --context wifi password";

#[test]
fn recall_reveals_them_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.run(&["add", "--user", "ana", SAID]).exits(0);
    sandbox.line(RECALL).prints("My wifi password is [secret].");
    sandbox.line(&format!("{RECALL} --reveal-secrets")).prints(SAID);
    sandbox.line(&format!("{RECALL} --secrets keep")).prints(SAID);

    // A read-only key can read the transcript anyway.
    let key = sandbox.line("keys create --json --name reader --read-only").json();
    let served = Served::start(&sandbox, key["secret"].as_str().unwrap());
    for reveals in [false, true] {
        let query = json!({ "user": "ana", "query": "wifi password", "reveal_secrets": reveals });
        assert_eq!(served.post("/v1/recall", &query).to_string().contains("hunter22"), reveals);
    }
}

#[test]
fn the_setting_comes_from_a_variable_or_the_file() {
    let from_file = Sandbox::new();
    from_file.write("remanent.toml", "secrets = 'redact'");
    for sandbox in [from_file, Sandbox::new().with("REMANENT_SECRETS", "redact")] {
        sandbox.run(&["add", "--user", "ana", SAID]).exits(0);
        assert!(
            !sandbox.line("export").prints("password is [secret].").stdout.contains("hunter22")
        );
    }
    let sandbox = Sandbox::new().with("REMANENT_SECRETS", "hide");
    sandbox.line(RECALL).tells("REMANENT_SECRETS must be mask, redact or keep");
}

#[test]
fn what_format_1_derived_from_credentials_and_blocks_is_mended() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "old.db");
    sandbox.write("old.db", std::fs::read("tests/fixtures/format-1/unsanitised.db").unwrap());
    for line in ["facts --all", "profile", "recall wifi password", "recall what I always use"] {
        let shown = sandbox.line(&format!("{line} --user ana")).exits(0).prints("[secret]").stdout;
        assert!(!shown.contains("hunter22") && !shown.contains("quince77"), "{shown}");
    }
    sandbox.line("export").prints(SAID).prints("I always use quince77.");

    sandbox.line("add --user ana Hello.").exits(0);
    sandbox.line("profile --user ana").prints("Lives in: Lyon\n").prints("cello");
    assert_eq!(sandbox.line("facts --user ana --all").stdout.matches("[secret]").count(), 2);
}
