//! Work on the index as a whole: settling, rebuilding, removing and checking it.

use remanent_store::{Batch, KeyRange, Partition};

use super::feed::Lag;
use super::{HOME_SETTING, OpenIndex, SearchEngine, home};
use crate::memory::Memory;
use crate::model::{Error, Notice, NoticeKind, Result, counted};
use crate::storage::{self, ERASURES, Engine, SETTINGS};

impl Memory {
    /// Deletes the store's index from the search engine, and the store's record of where it
    /// is. Nothing is lost: the next use of a search engine, in any cluster, makes another.
    pub fn remove_search_index(&self) -> Result<()> {
        self.require_whole_tenant("remove the search index")?;
        let Some(home) = home(&*self.engine.store)? else { return Ok(()) };
        let Some(search) = &self.engine.search else {
            return Err(Error::invalid(format!(
                "no search engine is set, and the index is {home}: name that one or, if it no \
                 longer exists, abandon the index"
            )));
        };
        search.cluster.remove(&home)?;
        self.abandon_search_index()?;
        // Until the store gave it up, another process could make it again.
        Ok(search.cluster.remove(&home)?)
    }

    /// Gives up the key to an index, and any erasures that wait for it, for a cluster that no longer
    /// exists or in a copy of a store. Whatever the cluster still has is then beyond this store's reach.
    pub fn abandon_search_index(&self) -> Result<()> {
        self.require_whole_tenant("abandon the search index")?;
        let (store, root) = (&*self.engine.store, Partition::root());
        let mut batch = Batch::new(root.clone());
        batch.delete(SETTINGS, HOME_SETTING);
        storage::for_each_page(store, &root, ERASURES, KeyRange::default(), |records| {
            records.iter().for_each(|record| batch.delete(ERASURES, &*record.key));
            Ok(())
        })?;
        self.engine.commit_unless_changed(batch)
    }
}

impl Engine {
    /// Finishes erasures and feeds these users, or says why not.
    pub fn settle_search(&self, users: &[Partition]) -> Option<Notice> {
        let search = self.search.as_ref()?;
        let mut failure = search.finish_erasures(self).err();
        for user in users {
            if failure.is_some() && search.outage().is_some() {
                break;
            }
            failure = search.catch_up(self, user, true).err().or(failure);
        }
        let text = format!("all is stored, but the search index has yet to catch up: {}", failure?);
        Some(Notice::new(NoticeKind::Unfinished, text))
    }

    /// Makes the index anew, and says for how many users.
    pub fn rebuild_search(&self) -> Result<Option<u64>> {
        let Some(search) = &self.search else { return Ok(None) };
        if let Some(home) = home(&*self.store)? {
            search.cluster.remove(&home)?;
        }
        let mut users = 0;
        self.for_each_user(None, |user| {
            users += 1;
            search.catch_up(self, user, true)
        })?;
        search.finish_erasures(self)?;
        Ok(Some(users))
    }

    /// What is seen of the search engine, and whether each thing is healthy. It changes nothing.
    pub fn check_search(&self, model: Option<u64>) -> Result<Vec<(bool, String)>> {
        let mut findings = Vec::new();
        if let Some(search) = &self.search
            && let Err(cause) = search.check(self, model, &mut findings)
        {
            findings.push((false, format!("{cause}. Recall uses the built-in index meanwhile")));
        }
        if self.search.is_none()
            && let Some(home) = home(&*self.store)?
        {
            findings.push((true, format!("none is set, but the store has the index {home}")));
        }
        if let unpaid @ 1.. = self.unpaid_erasures()? {
            let users = counted(unpaid, "user");
            let cure = "a running server finishes them, as does `remanent reindex --search URL`";
            findings.push((
                false,
                format!("erasures of {users} have not reached the search engine: {cure}"),
            ));
        }
        Ok(findings)
    }
}

impl SearchEngine {
    fn check(
        &self,
        engine: &Engine,
        model: Option<u64>,
        findings: &mut Vec<(bool, String)>,
    ) -> Result<()> {
        let mut open = None;
        if let Some(home) = home(&*engine.store)? {
            open = self.cluster.find(&home)?.map(|index| OpenIndex { index, secret: home.secret });
        }
        let seen = match &open {
            Some(open) => open.index.describe(model),
            None => {
                format!("{} at {}, with no index yet", self.cluster.server()?, self.cluster.host())
            }
        };
        findings.push((true, seen));
        if open
            .as_ref()
            .is_some_and(|it| it.index.distance() != engine.options.config.search.distance)
        {
            findings.push((
                false,
                "the index was made for another `distance`: run `remanent reindex`".into(),
            ));
        }
        let mut behind = 0;
        engine.for_each_user(None, |user| {
            let lag = open.as_ref().map(|open| open.lag(engine, user)).transpose()?;
            behind += u64::from(!matches!(lag, Some((_, Lag::None))));
            Ok(())
        })?;
        findings.push(match behind {
            0 => (true, "the index is level with the store".into()),
            _ => {
                let cure =
                    "each catches up at their next write or recall, or run `remanent reindex`";
                (false, format!("the index is behind for {}: {cure}", counted(behind, "user")))
            }
        });
        Ok(())
    }
}
