//! Working memory and workflow state.

use super::Memory;
use crate::features::conversations::{Scope, WorkflowQuery};
use crate::model::{Page, Result, WorkflowState};

impl Memory {
    /// The working memory, which may be empty, or `None` if there is none.
    pub fn working_memory(&self, scope: Scope<'_>) -> Result<Option<String>> {
        self.pipeline.conversations().working_memory(scope)
    }

    /// Replaces the working memory or, for `None`, removes it. Giving one to a conversation that
    /// does not exist fails with [`NotFound`](crate::ErrorKind::NotFound).
    pub fn set_working_memory(&self, scope: Scope<'_>, content: Option<&str>) -> Result<()> {
        self.pipeline.conversations().set_working_memory(scope, content, |_| true)
    }

    /// Sets the working memory only if it still is what was read: `expected`. Otherwise it fails
    /// with [`ConditionFailed`](crate::ErrorKind::ConditionFailed).
    pub fn set_working_memory_if(
        &self,
        scope: Scope<'_>,
        content: Option<&str>,
        expected: Option<&str>,
    ) -> Result<()> {
        self.pipeline.conversations().set_working_memory(scope, content, |old| old == expected)
    }

    /// The state of the run with this id.
    pub fn workflow_state(&self, id: &str) -> Result<Option<WorkflowState>> {
        self.pipeline.conversations().workflow_state(id)
    }

    /// Creates a run's state or replaces it whole, with the times that it has.
    pub fn set_workflow_state(&self, state: &WorkflowState) -> Result<()> {
        self.pipeline.conversations().set_workflow_state(state)
    }

    /// Changes a run's state atomically, sets `updated_at` to now, and returns it.
    ///
    /// `edit` runs again after a write conflict. It cannot change `id`.
    pub fn update_workflow_state(
        &self,
        id: &str,
        edit: impl FnMut(&mut WorkflowState),
    ) -> Result<WorkflowState> {
        self.pipeline.conversations().update_workflow_state(id, edit)
    }

    /// Deletes a run's state, and returns whether there was one.
    pub fn delete_workflow_state(&self, id: &str) -> Result<bool> {
        self.pipeline.conversations().delete_workflow_state(id)
    }

    /// The runs that match, the last created first.
    pub fn workflow_states(&self, query: &WorkflowQuery) -> Result<Vec<WorkflowState>> {
        Ok(self.workflow_state_page(query)?.items)
    }

    /// The same, with a cursor for the next page.
    pub fn workflow_state_page(&self, query: &WorkflowQuery) -> Result<Page<WorkflowState>> {
        self.pipeline.conversations().workflow_states(query)
    }
}
