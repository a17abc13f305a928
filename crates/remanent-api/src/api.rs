//! A handle on a memory, restricted to one caller's rights.

use std::io::{Read, Write};
use std::sync::Arc;

use remanent::internal::{self, Key};
use remanent::{Files, Memory, Watcher};

use crate::operation::Handler;
use crate::operations::Waiters;
use crate::{Error, Input, Operation, Result};

/// Calls operations on a [`Memory`]. It is cheap to clone, and its calls block.
#[derive(Clone, Debug)]
pub struct Api {
    pub(crate) memory: Memory,
    pub(crate) idempotency_key: Option<Arc<str>>,
    pub(crate) waiters: Waiters,
}

impl Api {
    /// Creates an API with all the rights of `memory`.
    pub fn new(memory: Memory) -> Self {
        Self { memory, idempotency_key: None, waiters: Waiters::default() }
    }

    /// Returns a copy restricted to the rights of `key`.
    pub fn for_key(&self, key: &Key) -> Result<Self> {
        let mut memory = self.memory.tenant(&key.tenant)?;
        if let Some(user) = &key.user {
            memory = memory.only_user(user)?;
        }
        if key.read_only {
            memory = internal::read_only(&memory);
        }
        Ok(Self { memory, ..self.clone() })
    }

    /// Sets the value of the request's `Idempotency-Key` header.
    #[must_use]
    pub fn with_idempotency_key(self, key: Option<&str>) -> Self {
        Self { idempotency_key: key.map(Into::into), ..self }
    }

    /// The memory, limited to the caller's rights.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The memory, with a request's `keep_facts` if it has one.
    pub(crate) fn keeping_facts(&self, keep: Option<bool>) -> Memory {
        keep.map_or_else(|| self.memory.clone(), |keep| self.memory.keep_facts(keep))
    }

    /// The caller's tenant.
    pub fn tenant(&self) -> &str {
        self.memory.tenant_name()
    }

    /// The one user that the caller is limited to.
    pub fn user(&self) -> Option<&str> {
        self.memory.sole_user()
    }

    /// Fails if the caller is read-only.
    pub fn require_writing(&self) -> Result<()> {
        Ok(internal::require_write(&self.memory)?)
    }

    /// Fails if the caller may not run `operation` at all. Call it before reading the input.
    pub fn authorize(&self, operation: &Operation) -> Result<()> {
        if operation.writes { self.require_writing() } else { Ok(()) }
    }

    /// Runs an operation of the form [`Json`](crate::Form::Json), and returns its reply.
    pub fn call(&self, operation: &Operation, input: Input<'_>) -> Result<Vec<u8>> {
        match self.handler(operation)? {
            Handler::Json(run) => run(self, input),
            _ => Err(wrong_form(operation)),
        }
    }

    /// Runs an operation of the form [`Download`](crate::Form::Download).
    pub fn download(
        &self,
        operation: &Operation,
        input: Input<'_>,
        output: &mut dyn Write,
    ) -> Result<()> {
        match self.handler(operation)? {
            Handler::Download(run) => run(self, input, output),
            _ => Err(wrong_form(operation)),
        }
    }

    /// Runs an operation of the form [`Upload`](crate::Form::Upload), and returns its reply.
    pub fn upload(
        &self,
        operation: &Operation,
        input: Input<'_>,
        content: &mut dyn Read,
    ) -> Result<Vec<u8>> {
        match self.handler(operation)? {
            Handler::Upload(run) => run(self, input, content),
            _ => Err(wrong_form(operation)),
        }
    }

    /// Starts an operation of the form [`Events`](crate::Form::Events).
    pub fn watch(&self, operation: &Operation, input: Input<'_>) -> Result<Watcher> {
        match self.handler(operation)? {
            Handler::Events(run) => run(self, input),
            _ => Err(wrong_form(operation)),
        }
    }

    /// Opens the named space, or else a single-user caller's own space, or else `default`.
    pub(crate) fn files(&self, space: Option<String>) -> Result<Files> {
        let space = space.or_else(|| self.user().map(Files::space_of));
        Ok(self.memory.files(space.as_deref().unwrap_or("default"))?)
    }

    fn handler<'a>(&self, operation: &'a Operation) -> Result<&'a Handler> {
        self.authorize(operation).map(|()| &operation.handler)
    }
}

fn wrong_form(operation: &Operation) -> Error {
    Error::invalid(format!("`{}` has the form {:?}", operation.id, operation.form()))
}
