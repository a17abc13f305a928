//! Which server has which slots. A single server has them all.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use redis::Value;

use super::fault::Fault;
use super::node::{Connector, Node};
use super::request::SLOTS;
use super::url::{Address, Url};
use crate::{Error, Result};

type Owners = Vec<(RangeInclusive<u16>, Arc<Node>)>;

/// The servers behind one URL.
pub struct Topology {
    pub cluster: bool,
    connector: Connector,
    seeds: Vec<Arc<Node>>,
    nodes: Mutex<BTreeMap<Address, Arc<Node>>>,
    owners: RwLock<Owners>,
}

impl Topology {
    /// Connects to nothing yet.
    pub fn new(url: &Url, connector: Connector) -> Result<Self> {
        let (nodes, owners) = Default::default();
        let mut topology =
            Self { cluster: url.cluster, connector, seeds: Vec::new(), nodes, owners };
        topology.seeds = url.seeds.iter().map(|seed| topology.node(seed)).collect::<Result<_>>()?;
        if !url.cluster {
            let all = topology.seeds.iter().map(|only| (0..=SLOTS - 1, only.clone()));
            *topology.owners.get_mut() = all.collect();
        }
        Ok(topology)
    }

    pub fn node(&self, address: &Address) -> Result<Arc<Node>> {
        let mut nodes = self.nodes.lock();
        if let Some(node) = nodes.get(address) {
            return Ok(node.clone());
        }
        let node = Arc::new(self.connector.node(address.clone())?);
        nodes.insert(address.clone(), node.clone());
        Ok(node)
    }

    pub fn owner(&self, slot: u16) -> Result<Arc<Node>, Fault> {
        let known = || {
            let owners = self.owners.read();
            owners.iter().find(|(slots, _)| slots.contains(&slot)).map(|(_, node)| node.clone())
        };
        if let Some(node) = known() {
            return Ok(node);
        }
        self.refresh(None)?;
        known().ok_or_else(|| {
            Fault::Transient(Error::Unavailable(format!("no node of the Cluster has slot {slot}")))
        })
    }

    /// Every server that has slots.
    pub fn masters(&self) -> Result<Vec<Arc<Node>>, Fault> {
        self.refresh(None)?;
        let owners = self.owners.read();
        let unique: BTreeMap<_, _> = owners.iter().map(|(_, node)| (&node.address, node)).collect();
        Ok(unique.into_values().cloned().collect())
    }

    /// Reloads the Cluster's slot map. A node that has just failed is asked last.
    pub fn refresh(&self, suspect: Option<&Address>) -> Result<(), Fault> {
        if !self.cluster {
            return Ok(());
        }
        let mut candidates: Vec<_> = self.owners.read().iter().map(|(_, n)| n.clone()).collect();
        candidates.extend(self.seeds.iter().cloned());
        candidates.sort_by_key(|node| (Some(&node.address) == suspect, node.address.clone()));
        candidates.dedup_by(|a, b| a.address == b.address);

        let mut outcome = Ok(());
        for node in candidates {
            outcome = self.ask(&node).map(|owners| *self.owners.write() = owners);
            if outcome.is_ok() {
                // Nodes that have left the Cluster.
                self.nodes.lock().retain(|_, node| Arc::strong_count(node) > 1);
                break;
            }
        }
        outcome
    }

    fn ask(&self, node: &Node) -> Result<Owners, Fault> {
        let packed = redis::cmd("CLUSTER").arg("SLOTS").get_packed_command();
        let replies = node.exchange(&packed, 1).map_err(|fault| match fault {
            // The caller's own request has not been sent.
            Fault::Lost { error, .. } => Fault::Transient(error),
            other => other,
        })?;
        let address = &node.address;
        let ranges = match &replies[..] {
            [Value::ServerError(error)]
                if error.to_string().contains("cluster support disabled") =>
            {
                let advice = format!("Redis at {address} is not a Cluster: use redis://");
                return Err(Fault::Permanent(Error::Location(advice)));
            }
            [Value::ServerError(error)] => return Err(Fault::refusal(address, error)),
            [Value::Array(ranges)] if !ranges.is_empty() => ranges,
            _ => {
                let problem = format!("Redis at {address} knows of no slots");
                return Err(Fault::Transient(Error::Unavailable(problem)));
            }
        };
        let owners = ranges.iter().filter_map(|range| master_of(range, address));
        owners.map(|(slots, at)| Ok((slots, self.node(&at).map_err(Fault::Permanent)?))).collect()
    }
}

/// Reads `[FIRST, LAST, [HOST, PORT, …], …]`. No host means the one that answered.
fn master_of(range: &Value, asked: &Address) -> Option<(RangeInclusive<u16>, Address)> {
    let [Value::Int(first), Value::Int(last), master, ..] = range.as_sequence()? else {
        return None;
    };
    let [host, Value::Int(port), ..] = master.as_sequence()? else { return None };
    let host = match host {
        Value::BulkString(host) if !host.is_empty() => String::from_utf8(host.clone()).ok()?,
        _ => asked.host.clone(),
    };
    let [first, last, port] = [first, last, port].map(|&number| u16::try_from(number).ok());
    Some((first?..=last?, Address { host, port: port? }))
}
