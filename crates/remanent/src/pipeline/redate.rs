//! Resolves the dates of stored messages and facts again, by today's rules and settings.

use std::cell::LazyCell;

use remanent_store::{KeyRange, Partition};

use super::Pipeline;
use crate::features::facts::FactTransaction;
use crate::model::{FactKind, Result, Role, dates_in_order};
use crate::storage::{self, MESSAGES, StoredFact};

impl Pipeline {
    pub(super) fn redate(&self, user: &Partition) -> Result<()> {
        let db = &self.db;
        let order = LazyCell::new(|| db.date_order(user, &[]));
        db.for_each_page(user, MESSAGES, KeyRange::default(), |page| {
            let keys: Vec<_> = page.iter().map(|record| &record.key).collect();
            db.transact(|| {
                let mut batch = db.batch_in_epoch(user)?;
                for record in db.get_many(user, MESSAGES, &keys)?.into_iter().flatten() {
                    let Ok(mut message) = storage::decode_message(user, &record) else { continue };
                    let order = || order.filter(|_| message.role != Role::Tool);
                    let dates = dates_in_order(&message.text, message.time, order);
                    if dates != message.dates {
                        message.dates = dates;
                        batch.expect(MESSAGES, &*record.key, Some(record.version));
                        batch.put(MESSAGES, record.key, storage::encode_message(&message)?);
                    }
                }
                Ok((Some(batch), ()))
            })
        })?;
        db.transact(|| {
            let mut tx = FactTransaction::without_model(self.facts(), user)?;
            // An LLM may have given a date that the text does not have.
            let is_from_text = |fact: &StoredFact| {
                (fact.quoted || fact.edited || fact.kind == FactKind::Manual)
                    && !fact.from_memoryscope
            };
            for (key, fact) in tx.select(|fact| !fact.is_insight() && is_from_text(fact)) {
                let dates = dates_in_order(&fact.text, fact.valid_from, || *order);
                tx.change(key, |fact| fact.dates = dates);
            }
            for (key, insight) in tx.select(StoredFact::is_quoting_insight) {
                let evidence = insight.evidence.iter().filter_map(|&key| tx.get(key));
                let dates = evidence.flat_map(|fact| fact.dates.clone());
                let dates = dates.filter(|date| !date.text.is_empty()).collect();
                tx.change(key, |insight| insight.dates = dates);
            }
            Ok((Some(tx.finish()?), ()))
        })
    }
}
