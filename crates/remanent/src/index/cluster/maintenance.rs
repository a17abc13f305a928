//! Work on the index as a whole: syncing, rebuilding, removing and checking it.

use remanent_store::{Batch, Partition};

use super::{SearchEngine, location};
use crate::config::Distance;
use crate::index::Indexes;
use crate::model::{Error, Notice, NoticeKind, Result, counted};
use crate::storage::{ERASURES, SEARCH_SETTING, SETTINGS};

impl Indexes {
    /// Deletes the index from the search engine, and then the record of where it is.
    pub fn remove_search_index(&self) -> Result<()> {
        let Some(location) = location(&self.db)? else { return Ok(()) };
        let Some(search) = &self.search else {
            return Err(Error::invalid(format!(
                "no search engine is set, and the index is {location}: name that one or, if it no \
                 longer exists, abandon the index"
            )));
        };
        search.cluster.remove(&location)?;
        self.abandon_search_index()?;
        // Another process may have recreated it before the record was deleted.
        Ok(search.cluster.remove(&location)?)
    }

    /// Deletes the record of where the index is, and the erasures that wait for it.
    pub fn abandon_search_index(&self) -> Result<()> {
        let root = Partition::root();
        let mut batch = Batch::new(root.clone());
        batch.delete(SETTINGS, SEARCH_SETTING);
        self.db.for_each(&root, ERASURES, |record| {
            batch.delete(ERASURES, &*record.key);
            Ok(())
        })?;
        self.db.commit_unless_changed(batch)
    }

    /// Finishes erasures and indexes these users. Returns a notice on failure.
    pub fn settle_search(&self, users: &[Partition]) -> Option<Notice> {
        let search = self.search.as_ref()?;
        let mut failure = search.finish_erasures().err();
        for user in users {
            if failure.is_some() && search.outage().is_some() {
                break;
            }
            failure = search.sync(user, true).err().or(failure);
        }
        let text = format!("all is stored, but the search index has yet to catch up: {}", failure?);
        Some(Notice::new(NoticeKind::Unfinished, text))
    }

    /// Rebuilds the index, and returns the number of users.
    pub fn rebuild_search(&self) -> Result<Option<u64>> {
        let Some(search) = &self.search else { return Ok(None) };
        if let Some(location) = location(&self.db)? {
            search.cluster.remove(&location)?;
        }
        let mut users = 0;
        self.db.for_each_user(None, |user| {
            users += 1;
            search.sync(user, true)
        })?;
        search.finish_erasures()?;
        Ok(Some(users))
    }

    /// Checks the search engine, and changes nothing. Returns each finding, and whether it is healthy.
    pub fn check_search(
        &self,
        model: Option<u64>,
        distance: Distance,
    ) -> Result<Vec<(bool, String)>> {
        let mut findings = Vec::new();
        if let Some(search) = &self.search
            && let Err(cause) = search.check(model, distance, &mut findings)
        {
            findings.push((false, format!("{cause}. Recall uses the built-in index meanwhile")));
        }
        if self.search.is_none()
            && let Some(location) = location(&self.db)?
        {
            findings.push((true, format!("none is set, but the store has the index {location}")));
        }
        if let unfinished @ 1.. = self.unfinished_erasures()? {
            let users = counted(unfinished, "user");
            let advice = "a running server finishes them, as does `remanent reindex --search URL`";
            let text = format!("erasures of {users} have not reached the search engine: {advice}");
            findings.push((false, text));
        }
        Ok(findings)
    }
}

impl SearchEngine {
    fn check(
        &self,
        model: Option<u64>,
        distance: Distance,
        findings: &mut Vec<(bool, String)>,
    ) -> Result<()> {
        let mut open = None;
        if let Some(location) = location(&self.db)? {
            open = self.cluster.find(&location)?.map(|index| self.opened(index, location));
        }
        let seen = match &open {
            Some(open) => open.index.describe(model),
            None => {
                format!("{} at {}, with no index yet", self.cluster.server()?, self.cluster.host())
            }
        };
        findings.push((true, seen));
        if open.as_ref().is_some_and(|it| it.index.distance() != distance) {
            let text = "the index was made for another `distance`: run `remanent reindex`";
            findings.push((false, text.into()));
        }
        let mut behind = 0;
        self.db.for_each_user(None, |user| {
            let lag = open.as_ref().map(|open| open.lag(user)).transpose()?;
            behind += u64::from(!matches!(lag, Some((_, None))));
            Ok(())
        })?;
        findings.push(match behind {
            0 => (true, "the index is up to date with the store".into()),
            _ => {
                let advice =
                    "each catches up at their next write or recall, or run `remanent reindex`";
                (false, format!("the index is behind for {}: {advice}", counted(behind, "user")))
            }
        });
        Ok(())
    }
}
