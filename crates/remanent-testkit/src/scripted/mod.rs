//! Model servers for tests: one that follows a script, and llama.cpp's.
//!
//! ```
//! use remanent_models::{Endpoint, Generator, Prompt, Provider, RemoteGenerator, Turn};
//! use remanent_testkit::scripted::{Reply, Server};
//!
//! let server = Server::start(|request| Reply::text(request.last_turn().to_uppercase()));
//! let model = RemoteGenerator::new(&Endpoint::new(Provider::OpenAi, "loud").url(server.url()))?;
//! let turns = [Turn { role: "user", text: "hello".into() }];
//! let prompt = Prompt { turns: &turns, schema: None, params: &Default::default() };
//! assert_eq!(model.generate(&prompt, None)?.text, "HELLO");
//! # Ok::<(), remanent_models::Error>(())
//! ```

mod llama;
mod reply;
mod request;
mod server;

pub use llama::LlamaServer;
pub use reply::Reply;
pub use request::Request;
pub use server::Server;
