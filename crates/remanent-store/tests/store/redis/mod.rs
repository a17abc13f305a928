//! Redis and Valkey, on real servers.

mod cluster;
mod diagnosis;
mod faults;
mod memory;
mod opening;
mod relay;
pub mod support;
mod vector_sets;
mod watching;

macro_rules! conformance_on {
    ($($name:ident: $server:ident),+) => {$(
        mod $name {
            remanent_testkit::conformance_tests!({
                let Some(server) = &*super::support::$server else { return };
                let url = server.fresh_url();
                move || remanent_store::open(&url).unwrap()
            });
        }
    )+};
}

conformance_on!(
    on_redis_7: REDIS_7,
    on_redis_8: REDIS_8,
    on_valkey: VALKEY,
    on_a_cluster: CLUSTER,
    with_tls_and_acl: SECURED
);
