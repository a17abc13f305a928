//! Files, and callers' own vectors.

use super::Memory;
use crate::features::files::{Files, Spaces};
use crate::features::vectors::Vectors;
use crate::model::Result;

impl Memory {
    /// One of the tenant's spaces of files, which its first write creates. It belongs to no user,
    /// unless it is [someone's own](Files::space_of).
    pub fn files(&self, space: &str) -> Result<Files> {
        Spaces(self.db()).open(space)
    }

    /// The tenant's spaces that have been written to and not [erased](Files::erase), in order.
    pub fn spaces(&self) -> Result<Vec<String>> {
        Spaces(self.db()).names()
    }

    /// One of the tenant's collections of vectors. It belongs to no user, and its first write
    /// creates it.
    pub fn vectors(&self, collection: &str) -> Result<Vectors> {
        self.db().access.require_whole_tenant("use collections of vectors")?;
        self.db().check_id("collection", collection)?;
        Ok(Vectors::new(self.db(), collection))
    }

    /// The tenant's collections of vectors that have been written to, in order.
    pub fn vector_collections(&self) -> Result<Vec<String>> {
        self.db().access.require_whole_tenant("use collections of vectors")?;
        Vectors::names(self.db())
    }

    /// Loads the embedding model, if that has yet to be done, and returns its name.
    pub fn embedding_model(&self) -> Result<String> {
        Ok(self.pipeline.models.model()?.info().name.clone())
    }

    /// One vector of unit length for each text. That of a long text is the mean of its passages',
    /// so none of it is cut off.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>> {
        self.pipeline.models.embed(texts)
    }
}
