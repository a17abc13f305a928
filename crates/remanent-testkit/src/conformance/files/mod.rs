//! The behaviour that every [`FileStore`] must have.
//!
//! [`conformance_tests!`](crate::conformance_tests) runs it on a space of the store, and
//! [`file_conformance_tests!`](crate::file_conformance_tests) on any other.

pub mod model;
pub mod protocol;
pub mod races;
pub mod watching;

use std::sync::Arc;
use std::time::Duration;

use remanent_store::Store;
use remanent_store::files::{Expect, FileLimits, FilePath, FileStore, Space};

/// Opens another handle on the same files, with [`LIMITS`]. At first there are none.
pub type Open<'a> = &'a dyn Fn() -> Arc<dyn FileStore>;

/// The limits that the checks expect.
pub const LIMITS: FileLimits = FileLimits { file_bytes: 1 << 20, path_bytes: 4096 };

/// Far longer than any change takes to be seen, so that only a lost one fails a check.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Turns a way to open a store into one to open a space of it.
pub fn in_a_space(open: impl Fn() -> Arc<dyn Store>) -> impl Fn() -> Arc<dyn FileStore> {
    move || Arc::new(Space::new(open(), "acme", "notes", LIMITS))
}

/// Defines a `#[test]` for each check of the [files suite](crate::conformance::files).
///
/// The argument is evaluated once for each test, and gives a closure that
/// [opens](crate::conformance::files::Open) handles.
#[macro_export]
macro_rules! file_conformance_tests {
    ($fresh:expr) => {
        $crate::file_conformance_tests! { @define $fresh;
            protocol: a_name_may_be_a_file_and_a_folder, awkward_paths_are_literal,
                ranges_are_clamped_bytes, large_folders_are_listed_whole, limits_leave_files_alone;
            races: racing_appends_get_their_own_offsets, conditional_writes_lose_no_update,
                readers_see_whole_files, moves_and_deletions_are_atomic_under_load;
            watching: a_watcher_reports_each_file_beneath_it, a_watcher_converges,
                a_watcher_can_resume_from_another;
            model: files_agree_with_a_model;
        }
    };
    (@define $fresh:expr; $($topic:ident: $($check:ident),+;)+) => {
        $($(
            #[test]
            fn $check() {
                $crate::conformance::files::$topic::$check(&$fresh);
            }
        )+)+
    };
}

fn at(path: &str) -> FilePath {
    FilePath::new(path)
}

#[track_caller]
fn write(files: &dyn FileStore, path: &str, content: impl AsRef<[u8]>) -> u64 {
    files.write(&at(path), content.as_ref(), Expect::Anything).unwrap()
}

#[track_caller]
fn read(files: &dyn FileStore, path: &str) -> Option<Vec<u8>> {
    files.read(&at(path), 0..u64::MAX).unwrap().map(|content| content.bytes)
}
