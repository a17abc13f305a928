//! Help, the version and completions.

use crate::support::Sandbox;

#[test]
fn help_names_the_variables_but_not_their_values() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "private-place.db");
    for line in ["--help", "recall --help", "help add"] {
        let help = sandbox.line(line).exits(0).prints("REMANENT_STORE").prints("Examples:");
        assert!(!help.stdout.contains("private-place"));
    }
}

#[test]
fn the_version_is_the_packages() {
    let version = Sandbox::new().line("--version").exits(0).stdout;
    assert_eq!(version, format!("remanent {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn misuse_exits_with_2() {
    let sandbox = Sandbox::new();
    sandbox.line("").exits(2).tells("Usage:");
    sandbox.line("recal").exits(2).tells("'recall'");
    sandbox.line("doctor --threads 0").exits(2).tells("--threads");
    sandbox.line("doctor --store=").exits(2).tells("--store");
    sandbox.line("completions dos").exits(2).tells("bash");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Sandbox::new().run(&["completions", shell]).exits(0).prints("min-relevance");
    }
}
