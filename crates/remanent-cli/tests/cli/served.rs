//! A running `remanent serve`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::Request;

use crate::support::Sandbox;

pub struct Served {
    process: Mutex<Child>,
    url: String,
    pub key: String,
}

impl Served {
    pub fn start(sandbox: &Sandbox, key: &str) -> Self {
        Self::logging_to(sandbox, key, Stdio::null())
    }

    pub fn logging_to(sandbox: &Sandbox, key: &str, log: Stdio) -> Self {
        let mut command = sandbox.command(&["serve", "--json", "--listen", "127.0.0.1:0"]);
        let mut process = command.stderr(log).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url =
            serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().expect(&line).into();
        Self { process: Mutex::new(process), url, key: key.into() }
    }

    /// `route` is a method and a path. A null `body` sends no body.
    pub fn send(&self, route: &str, body: &Value) -> Result<Value, ureq::Error> {
        let body = (!body.is_null()).then(|| body.to_string());
        Ok(serde_json::from_str(&self.send_text(route, body)?).unwrap())
    }

    pub fn send_text(&self, route: &str, body: Option<String>) -> Result<String, ureq::Error> {
        let (method, path) = route.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = request.header("authorization", format!("Bearer {}", self.key));
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let mut reply = match body {
            None => agent.run(request.body(())?),
            Some(body) => agent.run(request.body(body)?),
        }?;
        reply.body_mut().read_to_string()
    }

    /// The most memory that the process has had resident.
    #[cfg(target_os = "linux")]
    pub fn peak_megabytes(&self) -> u64 {
        let status = format!("/proc/{}/status", self.process.lock().unwrap().id());
        let status = std::fs::read_to_string(status).unwrap();
        let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        kilobytes.unwrap().parse::<u64>().unwrap() / 1000
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Value {
        self.send(&format!("POST {path}"), body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {path}"), &Value::Null).unwrap()
    }

    #[track_caller]
    pub fn items(&self, path: &str) -> Vec<Value> {
        self.get(path)["items"].as_array().unwrap().clone()
    }

    /// Waits for jobs without triggering them. A dead process's leases expire after ten seconds.
    pub fn wait_for_its_work(&self) {
        let deadline = Instant::now() + Duration::from_secs(600);
        while !self.items("/v1/work").is_empty() {
            assert!(Instant::now() < deadline, "the work was not done");
            thread::sleep(Duration::from_millis(200));
        }
    }

    /// With SIGKILL.
    pub fn kill(&self) {
        let mut process = self.process.lock().unwrap();
        let _ = process.kill();
        let _ = process.wait();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}
