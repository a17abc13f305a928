//! Joining nodes into a Cluster, and replacing one.

use redis::Connection;

use super::{Node, RedisServer};
use crate::servers::support::wait_until;

impl RedisServer {
    /// Gives a Cluster's first master a replica, kills the master, and has the replica take over.
    /// Only for a Cluster that is not secured.
    pub fn fail_over(&mut self) {
        let replica = Node::start(&self.program, self.setup, &[]);
        self.command::<()>("CONFIG SET repl-diskless-sync-delay 0");
        let master = self.command::<String>("CLUSTER MYID").remove(0);
        let meet =
            format!("CLUSTER MEET 127.0.0.1 {} {}", replica.plain.number, replica.bus.number);
        self.command::<()>(&meet);

        let mut old = std::mem::replace(&mut self.nodes[0], replica);
        let mut admin = self.admins().remove(0);
        let mut ask = |words: &[&str]| redis::Cmd::new().arg(words).query::<String>(&mut admin);
        assert!(wait_until(|| ask(&["CLUSTER", "REPLICATE", &master]).is_ok()));
        assert!(wait_until(|| ask(&["INFO"]).unwrap().contains("master_link_status:up")));
        self.wait_for_cluster();
        old.process.kill();
        ask(&["CLUSTER", "FAILOVER", "TAKEOVER"]).unwrap();
    }

    pub(super) fn form_cluster(&self) {
        let share = 16_384_usize.div_ceil(self.nodes.len());
        for (place, mut admin) in self.admins().into_iter().enumerate() {
            let (first, last) = (place * share, 16_383.min((place + 1) * share - 1));
            let mut steps = redis::pipe();
            steps.cmd("CLUSTER").arg("ADDSLOTSRANGE").arg(first).arg(last);
            steps.cmd("CLUSTER").arg("SET-CONFIG-EPOCH").arg(place + 1);
            for earlier in &self.nodes[..place] {
                let ports = [earlier.plain.number, earlier.bus.number];
                steps.cmd("CLUSTER").arg("MEET").arg("127.0.0.1").arg(&ports);
            }
            steps.exec(&mut admin).unwrap();
        }
        self.wait_for_cluster();
    }

    pub(super) fn wait_for_cluster(&self) {
        let mut admins = self.admins();
        let is_ready = |admin: &mut Connection| {
            let info: String = redis::cmd("CLUSTER").arg("INFO").query(admin).unwrap();
            info.contains("cluster_state:ok") && info.contains("cluster_slots_ok:16384")
        };
        assert!(wait_until(|| admins.iter_mut().all(is_ready)), "the Cluster did not form");
    }
}
