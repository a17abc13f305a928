//! The definition of an operation: its route, schemas and handler.

use std::io::{Read, Write};
use std::sync::{LazyLock, OnceLock};

use http::Method;
use remanent::{FileEvent, Watcher};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::input::Parameters;
use crate::{Api, Code, Error, Input, Result, operations};

/// One API operation. Its input is a single object.
pub struct Operation {
    /// Its name, which is also its `operationId`.
    pub id: &'static str,
    /// Its HTTP method.
    pub method: Method,
    /// Its HTTP path. Ids can be any text, so none is ever part of a path.
    pub path: &'static str,
    /// Whether it needs write access.
    pub writes: bool,
    /// Whether it may block for a long time, such as on an LLM.
    pub is_slow: bool,
    pub(crate) group: &'static str,
    pub(crate) summary: &'static str,
    /// The input's inline schema. `request` returns a reference to it.
    pub(crate) fields: SchemaOf,
    pub(crate) request: SchemaOf,
    pub(crate) reply: SchemaOf,
    pub(crate) handler: Handler,
}

/// The form of an operation's input and output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// JSON in, and JSON out.
    Json,
    /// It returns a stream of JSON lines.
    Download,
    /// It takes a stream of bytes as well as its input.
    Upload,
    /// It streams events until the caller disconnects.
    Events,
}

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;
type Run<T> = Box<dyn Fn(&Api, Input<'_>) -> Result<T> + Send + Sync>;
type RunDownload = Box<dyn Fn(&Api, Input<'_>, &mut dyn Write) -> Result<()> + Send + Sync>;
type RunUpload = Box<dyn Fn(&Api, Input<'_>, &mut dyn Read) -> Result<Vec<u8>> + Send + Sync>;

pub(crate) enum Handler {
    Json(Run<Vec<u8>>),
    Download(RunDownload),
    Upload(RunUpload),
    Events(Run<Watcher>),
}

impl Operation {
    /// Returns every operation.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Operation>> = LazyLock::new(operations::table);
        &ALL
    }

    /// The operation with this id.
    pub fn find(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|operation| operation.id == id)
    }

    /// Returns the form of its input and output.
    pub fn form(&self) -> Form {
        match self.handler {
            Handler::Json(_) => Form::Json,
            Handler::Download(_) => Form::Download,
            Handler::Upload(_) => Form::Upload,
            Handler::Events(_) => Form::Events,
        }
    }

    /// Whether HTTP carries its input in the query string, rather than as a JSON body. An array
    /// there is a repeated name.
    pub fn takes_query(&self) -> bool {
        matches!(self.method, Method::GET | Method::DELETE) || self.form() == Form::Upload
    }

    /// Marks an operation as read-only even though its method is not GET.
    pub(crate) fn read_only(self) -> Self {
        Self { writes: false, ..self }
    }

    pub(crate) fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }
}

/// An operation's route. Adding a handler and a summary makes it an [`Operation`].
pub(crate) struct Route {
    pub id: &'static str,
    pub method: Method,
    pub path: &'static str,
}

pub(crate) trait Request: DeserializeOwned + JsonSchema + 'static {}
impl<T: DeserializeOwned + JsonSchema + 'static> Request for T {}

impl Route {
    pub fn json<I: Request, O: Serialize + JsonSchema + 'static>(
        self,
        run: fn(&Api, I) -> Result<O>,
        summary: &'static str,
    ) -> Operation {
        let read = reader();
        let run: Run<_> = Box::new(move |api, input| encode(&run(api, read(api, input)?)?));
        self.with::<I, O>(Handler::Json(run), summary)
    }

    pub fn download<I: Request>(
        self,
        run: fn(&Api, I, &mut dyn Write) -> Result<()>,
        summary: &'static str,
    ) -> Operation {
        let read = reader();
        let run: RunDownload =
            Box::new(move |api, input, output| run(api, read(api, input)?, output));
        self.with::<I, String>(Handler::Download(run), summary)
    }

    pub fn upload<I: Request, O: Serialize + JsonSchema + 'static>(
        self,
        run: fn(&Api, I, &mut dyn Read) -> Result<O>,
        summary: &'static str,
    ) -> Operation {
        let read = reader();
        let run: RunUpload =
            Box::new(move |api, input, content| encode(&run(api, read(api, input)?, content)?));
        self.with::<I, O>(Handler::Upload(run), summary)
    }

    pub fn events<I: Request>(
        self,
        run: fn(&Api, I) -> Result<Watcher>,
        summary: &'static str,
    ) -> Operation {
        let read = reader();
        let run: Run<_> = Box::new(move |api, input| run(api, read(api, input)?));
        self.with::<I, FileEvent>(Handler::Events(run), summary)
    }

    fn with<I: JsonSchema, O: JsonSchema>(
        self,
        handler: Handler,
        summary: &'static str,
    ) -> Operation {
        let Self { id, method, path } = self;
        Operation {
            id,
            writes: method != Method::GET,
            method,
            path,
            is_slow: false,
            group: "",
            summary,
            fields: I::json_schema,
            request: SchemaGenerator::subschema_for::<I>,
            reply: SchemaGenerator::subschema_for::<O>,
            handler,
        }
    }
}

fn reader<I: Request>() -> impl Fn(&Api, Input<'_>) -> Result<I> + Send + Sync {
    let known = OnceLock::new();
    move |api, input| {
        let parameters = || known.get_or_init(|| Parameters::of(I::json_schema));
        input.read(api.memory.limits(), parameters)
    }
}

fn encode(reply: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(reply).map_err(|cause| Error::new(Code::Internal, cause.to_string()))
}
