//! Connecting to one server, and keeping its idle connections.

use std::fs;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use redis::io::tcp::TcpSettings;
use redis::{
    ClientTlsConfig, Connection, ConnectionAddr, IntoConnectionInfo, RedisConnectionInfo,
    RedisResult, TlsCertificates, Value,
};

use super::fault::Fault;
use super::url::{Address, Url};
use crate::{Error, Result};

const MAX_IDLE: usize = 64;
/// Firewalls drop idle connections without telling either end.
const MAX_IDLE_TIME: Duration = Duration::from_secs(60);

/// How to log in to any server of one URL.
pub struct Connector {
    login: RedisConnectionInfo,
    certificates: Option<TlsCertificates>,
    /// The hosts in the URL.
    hosts: Vec<String>,
    timeout: Duration,
}

impl Connector {
    pub fn new(url: &Url, timeout: Duration) -> Result<Self> {
        let mut login = RedisConnectionInfo::default().set_db(url.database.into());
        if let Some(user) = &url.user {
            login = login.set_username(user);
        }
        if let Some(password) = &url.password {
            login = login.set_password(password);
        }
        let certificates = url.tls.then(|| certificates(url)).transpose()?;
        let hosts = url.seeds.iter().map(|seed| seed.host.clone()).collect();
        Ok(Self { login, certificates, hosts, timeout })
    }

    pub fn node(&self, address: Address) -> Result<Node> {
        let client = self.client(address.clone()).map_err(|_| {
            Error::Location("the Redis URL's `ca`, `cert` or `key` is not valid PEM".to_owned())
        })?;
        Ok(Node { address, client, timeout: self.timeout, idle: Mutex::default() })
    }

    /// The host in the URL that stands for this IP address alone. A Cluster, such as Azure's, may
    /// announce its nodes by that address, while their certificate has only the name.
    fn name_of(&self, host: &str) -> Option<&String> {
        let ip: IpAddr = host.parse().ok()?;
        self.hosts.iter().find(|name| {
            let found = (name.as_str(), 0).to_socket_addrs().into_iter().flatten();
            let mut found = found.filter(|it| it.is_ipv4() == ip.is_ipv4()).peekable();
            found.peek().is_some() && found.all(|it| it.ip() == ip)
        })
    }

    fn client(&self, Address { host, port }: Address) -> RedisResult<redis::Client> {
        let address = match self.certificates {
            Some(_) => {
                let host = self.name_of(&host).cloned().unwrap_or(host);
                ConnectionAddr::TcpTls { host, port, insecure: false, tls_params: None }
            }
            None => ConnectionAddr::Tcp(host, port),
        };
        let info = address
            .into_connection_info()?
            .set_redis_settings(self.login.clone())
            .set_tcp_settings(TcpSettings::default().set_nodelay(true));
        match &self.certificates {
            Some(certificates) => redis::Client::build_with_tls(info, certificates.clone()),
            None => redis::Client::open(info),
        }
    }
}

fn certificates(url: &Url) -> Result<TlsCertificates> {
    // The `redis` crate uses the process's provider, and panics if rustls cannot choose one.
    // This one is deprecated only for lacking post-quantum key exchange.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let read = |name| {
        url.parameter(name).map(fs::read).transpose().map_err(|error| {
            Error::Location(format!("cannot read the Redis URL's `{name}` file: {error}"))
        })
    };
    let client_tls = match (read("cert")?, read("key")?) {
        (Some(client_cert), Some(client_key)) => Some(ClientTlsConfig { client_cert, client_key }),
        (None, None) => None,
        _ => return Err(Error::Location("the Redis URL needs both `cert` and `key`".to_owned())),
    };
    Ok(TlsCertificates { client_tls, root_cert: read("ca")? })
}

/// One server.
pub struct Node {
    pub address: Address,
    client: redis::Client,
    timeout: Duration,
    idle: Mutex<Vec<(Connection, Instant)>>,
}

impl Node {
    /// Opens an unpooled connection.
    pub fn connect(&self) -> Result<Connection, Fault> {
        let connect = || {
            let connection = self.client.get_connection_with_timeout(self.timeout)?;
            connection.set_read_timeout(Some(self.timeout))?;
            connection.set_write_timeout(Some(self.timeout))?;
            Ok(connection)
        };
        connect().map_err(|error| Fault::connecting(&self.address, &error))
    }

    /// Sends packed commands once, and reads a reply to each. Error replies are returned as values.
    pub fn exchange(&self, packed: &[u8], commands: usize) -> Result<Vec<Value>, Fault> {
        let idle = self.idle.lock().pop().filter(|(_, since)| since.elapsed() < MAX_IDLE_TIME);
        let mut connection = match idle {
            Some((connection, _)) => connection,
            None => self.connect()?,
        };
        let replies = connection
            .send_packed_command(packed)
            .and_then(|()| (0..commands).map(|_| connection.recv_response()).collect());
        match replies {
            Ok(replies) => {
                let mut idle = self.idle.lock();
                if idle.len() < MAX_IDLE {
                    idle.push((connection, Instant::now()));
                }
                Ok(replies)
            }
            Err(error) => {
                // What broke one connection has probably broken the rest.
                self.disconnect();
                Err(Fault::exchanging(&self.address, &error))
            }
        }
    }

    pub fn disconnect(&self) {
        self.idle.lock().clear();
    }
}
