//! The state of an application's own workflows, kept so that a run can be resumed.

use remanent_json::JsonObject;
use remanent_store::Order;
use serde_json::Value;

use super::Conversations;
use super::list::{decode_cursor, encode_cursor};
use crate::model::{Error, ErrorKind, Page, Result, Time, WorkflowState, setters};
use crate::storage::{Place, SecondaryIndex};

/// Which runs [`Memory::workflow_states`](crate::Memory::workflow_states) returns. By default it is
/// all of the tenant's.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WorkflowQuery {
    /// Only this workflow's.
    pub workflow: Option<String>,
    /// Only those with this status.
    pub status: Option<String>,
    /// Only this user's.
    pub user: Option<String>,
    /// Only those created at this time or later.
    pub from: Option<Time>,
    /// Only those created at this time or earlier.
    pub to: Option<Time>,
    /// Keys that their metadata must have, with equal values.
    pub metadata: JsonObject,
    /// The number of results to skip.
    pub offset: usize,
    /// The maximum number of results.
    pub limit: Option<usize>,
    /// Where to continue, in place of `offset`: the [`next`](Page::next) of the page before.
    pub cursor: Option<String>,
}

impl WorkflowQuery {
    /// Creates a query for all of the tenant's runs.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Filters by workflow.
        workflow(workflow: impl Into<String>) { workflow = Some(workflow.into()) }
        /// Filters by status.
        status(status: impl Into<String>) { status = Some(status.into()) }
        /// Filters by user.
        user(user: impl Into<String>) { user = Some(user.into()) }
        /// Returns only those created at this time or later.
        from(time: Time) { from = Some(time) }
        /// Returns only those created at this time or earlier.
        to(time: Time) { to = Some(time) }
        /// Sets the number of results to skip.
        offset(offset: usize) { offset = offset }
        /// Sets the maximum number of results.
        limit(limit: usize) { limit = Some(limit) }
        /// Continues from an earlier page.
        cursor(cursor: impl Into<String>) { cursor = Some(cursor.into()) }
        /// Requires a key of their metadata to have this value.
        metadata(key: impl Into<String>, value: impl Into<Value>) { metadata.insert(key.into(), value.into()) }
    }

    fn index(&self) -> SecondaryIndex {
        match (&self.user, &self.workflow, &self.status) {
            (Some(user), ..) => SecondaryIndex::runs_of(user),
            (None, Some(workflow), Some(status)) => {
                SecondaryIndex::runs_with_status(workflow, status)
            }
            (None, Some(workflow), None) => SecondaryIndex::runs_of_workflow(workflow),
            (None, None, _) => SecondaryIndex::runs(),
        }
    }

    fn matches(&self, state: &WorkflowState) -> bool {
        self.workflow.as_ref().is_none_or(|workflow| *workflow == state.workflow)
            && self.status.as_ref().is_none_or(|status| *status == state.status)
            && (self.user.is_none() || self.user == state.user)
            && remanent_json::includes(&state.metadata.clone().unwrap_or_default(), &self.metadata)
    }
}

impl Conversations<'_> {
    pub fn workflow_state(&self, id: &str) -> Result<Option<WorkflowState>> {
        self.db.check_id("id", id)?;
        Ok(self.db.registry().get(id)?.filter(|state| self.can_access_run(state)))
    }

    pub fn set_workflow_state(&self, state: &WorkflowState) -> Result<()> {
        state.check(self.db.limits()).map_err(Error::invalid)?;
        self.db.access.require_own(state.user.as_deref())?;
        self.db.registry().change(&state.id, |slot| {
            if slot.as_ref().is_some_and(|old| !self.can_access_run(old)) {
                return Err(Error::new(ErrorKind::AlreadyExists, "this `id` is taken"));
            }
            *slot = Some(state.clone());
            Ok(())
        })
    }

    pub fn update_workflow_state(
        &self,
        id: &str,
        mut edit: impl FnMut(&mut WorkflowState),
    ) -> Result<WorkflowState> {
        self.db.check_id("id", id)?;
        self.db.registry().change(id, |slot: &mut Option<WorkflowState>| {
            let state =
                slot.as_mut().filter(|state| self.can_access_run(state)).ok_or_else(|| {
                    Error::new(ErrorKind::NotFound, "there is no workflow state with this id")
                })?;
            edit(state);
            (state.id, state.updated_at) = (id.into(), self.db.now());
            state.check(self.db.limits()).map_err(Error::invalid)?;
            self.db.access.require_own(state.user.as_deref())?;
            Ok(state.clone())
        })
    }

    pub fn delete_workflow_state(&self, id: &str) -> Result<bool> {
        self.db.check_id("id", id)?;
        self.db
            .registry()
            .change(id, |slot| Ok(slot.take_if(|state| self.can_access_run(state)).is_some()))
    }

    pub fn workflow_states(&self, query: &WorkflowQuery) -> Result<Page<WorkflowState>> {
        let user = self.db.access.effective_user(query.user.as_deref());
        user.iter().try_for_each(|user| self.db.check_user(user))?;
        let query = WorkflowQuery { user: user.map(Into::into), ..query.clone() };
        let (registry, index) = (self.db.registry(), query.index());
        let (mut range, mut offset) = (index.between(query.from, query.to), query.offset);
        if let Some(cursor) = &query.cursor {
            let last = decode_cursor(cursor, |bytes| bytes.try_into().ok().map(Place))?;
            (range, offset) = (index.beyond(range, last, Order::Descending), 0);
        }
        let limit = query.limit.unwrap_or(usize::MAX);
        let most = offset.saturating_add(limit).saturating_add(1);
        let mut items =
            registry.find(&index, range, Order::Descending, most, |it| query.matches(it))?;
        items.drain(..offset.min(items.len()));
        let has_more = items.len() > limit;
        items.truncate(limit);
        let last = items.last().filter(|_| has_more);
        let next = last.map(|last| encode_cursor(&Place::new(last.created_at, &last.id).0));
        Ok(Page { items, next })
    }

    fn can_access_run(&self, state: &WorkflowState) -> bool {
        self.db.access.can_access(state.user.as_deref())
    }
}
