//! Removes the facts of messages that are deleted or too old.

use remanent_store::{Batch, Partition};

use super::Pipeline;
use crate::erasure::Forget;
use crate::features::conversations::Dependents;
use crate::features::facts::{Edited, FactTransaction, Facts};
use crate::model::{Access, Result, Time};
use crate::storage::{Db, Source};

impl Dependents for Pipeline {
    fn remove_facts(
        &self,
        db: &Db,
        user: &Partition,
        is_deleted: &dyn Fn(&str, &str) -> bool,
    ) -> Result<Batch> {
        let mut tx = FactTransaction::without_model(Facts { db, ..self.facts() }, user)?;
        let is_gone = |it: &Source| !it.detached && is_deleted(&it.conversation, &it.id);
        tx.remove_sources_everywhere(is_gone, Edited::Keep);
        tx.finish()
    }

    fn forget_before(&self, user: &Partition, time: Time) -> Result<()> {
        let pipeline = self.with_db(self.db.with_access(Access::to_tenant(&user.tenant)));
        pipeline.eraser()?.forget(user, Forget::Before(time)).map(drop)
    }
}
