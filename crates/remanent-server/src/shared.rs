//! State shared by all requests.

use std::sync::Arc;
use std::time::Duration;

use remanent::Memory;
use remanent_api::Api;
use tokio::sync::watch;

use crate::Settings;
use crate::http::AuthPolicy;
use crate::load::{Budget, Limiters};
use crate::observe::Metrics;
use crate::proxy::Upstream;

pub(crate) struct Shared {
    /// The unrestricted API. Handlers use the one in [`Caller`](crate::http::Caller) instead.
    pub root: Api,
    pub settings: Settings,
    pub auth: AuthPolicy,
    pub limiters: Arc<Limiters>,
    pub budget: Budget,
    pub metrics: Metrics,
    pub upstream: Upstream,
    /// Set to true to begin the shutdown.
    pub stop: watch::Sender<bool>,
}

impl Shared {
    pub fn new(memory: Memory, settings: Settings, auth: AuthPolicy) -> Self {
        Self {
            root: Api::new(memory),
            limiters: Arc::new(Limiters::new(&settings)),
            budget: Budget::new(settings.body_bytes.get()),
            metrics: Metrics::default(),
            upstream: Upstream::default(),
            stop: watch::Sender::new(false),
            settings,
            auth,
        }
    }

    pub fn io_timeout(&self) -> Duration {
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
