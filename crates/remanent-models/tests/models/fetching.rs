//! Fetching from a hub that misbehaves.
//!
//! Settings come from the environment, which threads share, so each load runs in a child process.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs, thread};

use remanent_models::{Download, Error, LoadOptions, LocalEmbedder};
use tempfile::TempDir;

use crate::support::hub::{COMMIT, Fault, Hub, MODEL, checksum};
use crate::support::tiny;

const CHILD: &str = "REMANENT_TEST_CHILD";

/// A user with an empty home folder, and a hub for them.
struct User {
    home: TempDir,
    hub: Arc<Hub>,
    test: String,
}

impl User {
    /// The child process runs the same test as its parent. It does its load here, and exits.
    fn new() -> Self {
        if env::var_os(CHILD).is_some() {
            let report = |d: &Download| println!("{} {}/{:?}", d.file, d.received, d.total);
            let options = LoadOptions { threads: None, on_download: Some(Arc::new(report)) };
            match LocalEmbedder::load(MODEL, &options) {
                Ok(_) => println!("LOADED"),
                Err(error @ Error::Unavailable { .. }) => {
                    println!("UNAVAILABLE: {error} {error:?}")
                }
                Err(error) => println!("{error}"),
            }
            println!("{}", fs::read_to_string("/proc/self/io").unwrap_or_default());
            std::process::exit(0);
        }
        let mut files = tiny::files(1);
        files.insert("1_Pooling/config.json", b"{}".into());
        let test = thread::current().name().unwrap().into();
        Self { home: TempDir::new().unwrap(), hub: Hub::start(files), test }
    }

    /// Loads the model with only these variables set, and returns what the child printed.
    fn load(&self, variables: &[(&str, &str)]) -> String {
        let output = Command::new(env::current_exe().unwrap())
            .args([&self.test, "--exact", "--nocapture"])
            .env_clear()
            .env(CHILD, "1")
            .envs([("HOME", self.home.path()), ("USERPROFILE", self.home.path())])
            .env("HF_ENDPOINT", &self.hub.url)
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.home.path().join(".cache/huggingface/hub/models--acme--tiny").join(path)
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.hub.requests.lock())
    }
}

#[track_caller]
fn assert_says(output: &str, words: &[&str]) {
    assert!(words.iter().all(|words| output.contains(words)), "{words:?} in {output}");
}

#[test]
fn a_model_is_fetched_once_into_the_standard_layout() {
    let user = User::new();
    let weights = &tiny::files(1)["model.safetensors"];
    let finished = format!("model.safetensors {0}/Some({0})", weights.len());
    assert_says(&user.load(&[]), &["model.safetensors 0/", &finished, "LOADED"]);

    assert_eq!(fs::read_to_string(user.cached("refs/main")).unwrap(), COMMIT);
    assert_eq!(
        &fs::read(user.cached(&format!("snapshots/{COMMIT}/model.safetensors"))).unwrap(),
        weights
    );
    assert!(user.cached(&format!("snapshots/{COMMIT}/1_Pooling/config.json")).is_file());
    assert!(user.cached(&format!(".no_exist/{COMMIT}/modules.json")).is_file());
    assert!(
        !cfg!(unix) || user.cached("blobs").join(checksum("model.safetensors", weights)).is_file()
    );

    user.take_requests();
    assert_says(&user.load(&[]), &["LOADED"]);
    assert!(user.take_requests().is_empty());
}

#[test]
fn the_most_specific_variable_places_the_cache() {
    let user = User::new();
    let mut variables = Vec::new();
    for (variable, folder, cache) in [
        ("XDG_CACHE_HOME", "~/xdg", "xdg/huggingface/hub"),
        ("HF_HOME", "~/hf", "hf/hub"),
        ("HUGGINGFACE_HUB_CACHE", "~/old", "old"),
        ("HF_HUB_CACHE", "~/new", "new"),
    ] {
        variables.push((variable, folder));
        assert_says(&user.load(&variables), &["LOADED"]);
        assert!(user.home.path().join(cache).join("models--acme--tiny/refs/main").is_file());
    }
}

#[test]
fn offline_mode_uses_the_cache_and_nothing_else() {
    let user = User::new();
    for variable in ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"] {
        assert_says(&user.load(&[(variable, "1")]), &["UNAVAILABLE", variable]);
    }
    assert!(user.take_requests().is_empty());
    assert_says(&user.load(&[("HF_HUB_OFFLINE", "0")]), &["LOADED"]);
    assert_says(&user.load(&[("HF_HUB_OFFLINE", "True")]), &["LOADED"]);
}

#[test]
fn each_fault_is_explained_and_leaves_nothing_broken() {
    let user = User::new();
    let endpoint = user.hub.url.replace("//", "//me:secret@");
    for (fault, words, timeout) in [
        (Fault::Status(401), "HF_TOKEN", "60"),
        (Fault::Status(404), "no config.json", "60"),
        (Fault::Status(503), "503", "60"),
        (Fault::Silent, "cannot be reached", "0.2"),
        (Fault::BadCommit, "no commit", "60"),
        (Fault::Loop, "redirected", "60"),
        (Fault::Corrupt, "wrong checksum", "60"),
        (Fault::Cut, "broke off", "60"),
        (Fault::Stall, "broke off", "2"),
    ] {
        *user.hub.fault.lock() = fault;
        let output = user.load(&[
            ("HF_HUB_DOWNLOAD_TIMEOUT", timeout),
            ("HF_TOKEN", "hf_secret"),
            ("HF_ENDPOINT", &endpoint),
        ]);
        assert_says(&output, &["UNAVAILABLE", words]);
        assert!(!output.contains("secret"), "{output}");
        assert!(!user.cached("refs/main").exists());
        let mut blobs = fs::read_dir(user.cached("blobs")).into_iter().flatten();
        assert!(
            blobs.all(|blob| blob.unwrap().file_name().len() != 64),
            "the weights were accepted"
        );
    }
    *user.hub.fault.lock() = Fault::None;
    assert_says(&user.load(&[]), &["LOADED"]);
}

#[test]
fn bad_settings_are_named() {
    let user = User::new();
    fs::write(user.home.path().join("file"), "").unwrap();
    for (variable, value) in [("HF_ENDPOINT", "hub"), ("HF_TOKEN", "a\nb"), ("HF_HOME", "~/file")] {
        assert_says(&user.load(&[(variable, value)]), &["UNAVAILABLE", variable]);
    }
}

#[test]
fn the_token_does_not_follow_a_redirect_to_another_host() {
    let user = User::new();
    let storage = Hub::start(tiny::files(1));
    *user.hub.fault.lock() = Fault::StoredAt(storage.url.clone());
    assert_says(&user.load(&[("HF_TOKEN", "hf_secret")]), &["LOADED"]);
    assert!(user.take_requests().iter().all(|head| head.contains("bearer hf_secret")));
    let stored = storage.requests.lock();
    assert!(stored.len() == 1 && !stored[0].contains("secret"), "{stored:?}");
}

#[test]
fn a_proxy_is_used_unless_the_host_is_exempt() {
    let user = User::new();
    let proxy = Hub::start(tiny::Files::new());
    assert_says(&user.load(&[("ALL_PROXY", &proxy.url)]), &["UNAVAILABLE"]);
    assert!(!proxy.requests.lock().is_empty() && user.take_requests().is_empty());
    assert_says(&user.load(&[("ALL_PROXY", &proxy.url), ("NO_PROXY", "127.0.0.1")]), &["LOADED"]);
}

#[test]
fn processes_that_fetch_at_once_download_the_weights_once() {
    let user = User::new();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_says(&user.load(&[]), &["LOADED"]));
        }
    });
    let is_download = |head: &&String| head.starts_with("get") && head.contains("safetensors");
    assert_eq!(user.take_requests().iter().filter(is_download).count(), 1);
}

#[test]
fn an_expired_token_or_a_rate_limit_does_not_stop_a_download() {
    for fault in [Fault::ExpiredToken, Fault::Limited] {
        let user = User::new();
        *user.hub.fault.lock() = fault;
        assert_says(&user.load(&[("HF_TOKEN", "hf_expired")]), &["LOADED"]);
    }
}

#[test]
fn a_download_resumes_where_it_broke_off() {
    let (user, size) = (User::new(), tiny::files(1)["model.safetensors"].len());
    *user.hub.fault.lock() = Fault::Flaky;
    assert_says(&user.load(&[]), &["LOADED"]);
    assert_eq!(user.take_requests().iter().filter(|head| head.contains("range: ")).count(), 2);

    let user = User::new();
    *user.hub.fault.lock() = Fault::Cut;
    assert_says(&user.load(&[]), &["broke off"]);
    *user.hub.fault.lock() = Fault::None;
    let output = user.load(&[]);
    assert_says(&output, &[&format!("model.safetensors {}/", size / 2), "LOADED"]);
    assert!(!output.contains("model.safetensors 0/"), "{output}");
}

#[test]
fn a_bad_partial_download_is_started_again() {
    let weights = &tiny::files(1)["model.safetensors"];
    for length in [100, weights.len(), weights.len() + 1] {
        let user = User::new();
        let blob = user.cached("blobs").join(checksum("model.safetensors", weights));
        fs::create_dir_all(user.cached("blobs")).unwrap();
        fs::write(blob.with_extension("incomplete"), vec![7; length]).unwrap();
        assert_says(&user.load(&[]), &["LOADED"]);
        assert_eq!(&fs::read(blob).unwrap(), weights);
    }
}

#[test]
fn a_damaged_file_is_downloaded_again_or_else_named() {
    let user = User::new();
    assert_says(&user.load(&[]), &["LOADED"]);
    for name in ["model.safetensors", "tokenizer.json", "1_Pooling/config.json"] {
        for keeps_link in [true, false] {
            let file = user.cached(&format!("snapshots/{COMMIT}/{name}"));
            let sound = fs::read(&file).unwrap();
            let mut damaged = sound.clone();
            damaged[sound.len() - 2] ^= 1;
            if !keeps_link {
                fs::remove_file(&file).unwrap();
            }
            fs::write(&file, damaged).unwrap();
            let offline = user.load(&[("HF_HUB_OFFLINE", "1")]);
            assert_says(&offline, &[file.to_str().unwrap(), "published checksum"]);
            assert_says(&user.load(&[]), &["LOADED"]);
            assert_eq!(fs::read(&file).unwrap(), sound);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn loading_hashes_a_file_only_once() {
    let user = User::new();
    let size = tiny::files(1)["model.safetensors"].len();
    let bytes_read = || {
        let output = user.load(&[]);
        assert_says(&output, &["LOADED"]);
        let count = output.lines().find_map(|line| line.strip_prefix("rchar: "));
        count.unwrap().parse::<usize>().unwrap()
    };
    bytes_read();
    let recorded = bytes_read();
    // As when another program has filled the cache, and it is read-only.
    fs::remove_dir_all(user.cached(".verified")).unwrap();
    fs::write(user.cached(".verified"), "").unwrap();
    assert!(bytes_read() > recorded + size / 2);
    assert!(bytes_read() < recorded + size / 2);
}
