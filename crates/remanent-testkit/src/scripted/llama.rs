//! Runs llama.cpp's server with a small model.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::servers::support::{Port, is_healthy};

const PROGRAM: &str = "REMANENT_TEST_LLAMA_SERVER";
const MODEL: &str = "REMANENT_TEST_GGUF";
const TIMEOUT: Duration = Duration::from_secs(120);

/// A real `llama-server` on a free loopback port, for chat and embeddings. It is killed on drop.
pub struct LlamaServer {
    process: Child,
    port: Port,
}

impl LlamaServer {
    /// Starts the program in `REMANENT_TEST_LLAMA_SERVER` with the model in `REMANENT_TEST_GGUF`,
    /// and waits until it is healthy. Without those, says that the test is skipped.
    ///
    /// # Panics
    ///
    /// If the server does not start, or if the variables are missing and `CI` is set.
    pub fn start() -> Option<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let found = variable(PROGRAM).zip(variable(MODEL));
        let (program, model) = crate::required(found, "llama.cpp", "scripts/test")?;
        let port = Port::free();
        let process = Command::new(program)
            .arg("--model")
            .arg(model)
            .args(["--host", "127.0.0.1", "--port", &port.number.to_string()])
            .args(["--ctx-size", "8192", "--parallel", "1", "--seed", "1"])
            // A model this small can ramble until the context is full.
            .args(["--n-predict", "256"])
            // Its threads spin while they wait for each other, which crawls on a busy machine.
            .args(["--threads", "1"])
            .args(["--embeddings", "--pooling", "mean"])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {PROGRAM}: {error}"));
        let mut server = Self { process, port };
        server.wait_until_healthy();
        Some(server)
    }

    /// The base URL, such as `http://127.0.0.1:40123/v1`. Any model name will do.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/v1", self.port.number)
    }

    fn wait_until_healthy(&mut self) {
        let start = Instant::now();
        while !is_healthy(&self.port, "/health") {
            if let Ok(Some(status)) = self.process.try_wait() {
                panic!("llama-server ended with {status}; run it on {MODEL} to see why");
            }
            assert!(start.elapsed() < TIMEOUT, "llama-server did not become healthy");
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
