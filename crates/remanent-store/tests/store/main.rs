//! The conformance suite on SQLite, and what SQLite alone must do.

mod cache;
mod child;
mod damage;
mod durability;
mod erasure;
mod files;
mod full_disk;
mod opening;
mod postgres;
mod processes;
mod redis;
mod support;

mod conformance {
    remanent_testkit::conformance_tests!({
        let site = crate::support::Site::new();
        move || remanent_store::open(site.path.to_str().unwrap()).unwrap()
    });
}
