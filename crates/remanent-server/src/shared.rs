//! What every request shares.

use std::sync::Arc;
use std::time::Duration;

use remanent::Memory;
use remanent_api::Api;
use tokio::sync::watch;

use crate::Settings;
use crate::http::Guard;
use crate::load::{Budget, Lanes};
use crate::observe::Metrics;
use crate::proxy::Upstream;

pub(crate) struct Shared {
    /// With every right. A request has its [`Caller`](crate::http::Caller)'s instead.
    pub root: Api,
    pub settings: Settings,
    pub guard: Guard,
    pub lanes: Arc<Lanes>,
    pub budget: Budget,
    pub metrics: Metrics,
    pub upstream: Upstream,
    stop: watch::Sender<bool>,
}

impl Shared {
    pub fn new(
        memory: Memory,
        settings: Settings,
        guard: Guard,
        stop: watch::Sender<bool>,
    ) -> Self {
        Self {
            root: Api::new(memory),
            lanes: Arc::new(Lanes::new(&settings)),
            budget: Budget::new(settings.body_bytes.get()),
            metrics: Metrics::default(),
            upstream: Upstream::default(),
            settings,
            guard,
            stop,
        }
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.settings.patience_seconds.get().min(1 << 30) as u64)
    }

    pub fn is_stopping(&self) -> bool {
        *self.stop.borrow()
    }

    /// Returns once the shutdown has begun.
    pub async fn stopping(&self) {
        let _ = self.stop.subscribe().wait_for(|&is_stopping| is_stopping).await;
    }
}
