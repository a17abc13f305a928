//! The behaviour that every back end must have, written once.
//!
//! Each check is a plain function that panics when a promise of [`Store`] is broken. It is given
//! a way to [`Open`] handles on one store, which must be empty and its own.
//! [`conformance_tests!`](crate::conformance_tests) makes a test of each.

pub mod batches;
pub mod erasure;
pub mod files;
pub mod leases;
pub mod log;
pub mod model;
pub mod partitions;
pub mod races;
pub mod reads;
mod support;
pub mod vectors;
pub mod watching;

use std::sync::Arc;

use remanent_store::Store;

/// Opens another handle on the same data, as a second process would.
pub type Open<'a> = &'a dyn Fn() -> Arc<dyn Store>;

/// Defines a `#[test]` for each check of the [suite](crate::conformance).
///
/// The argument is evaluated once for each test. It makes an empty store, and gives a closure
/// that [opens](crate::conformance::Open) handles on it.
#[macro_export]
macro_rules! conformance_tests {
    ($fresh:expr) => {
        $crate::conformance_tests! { @define $fresh;
            reads: get_answers_in_the_order_asked, keys_are_ordered_by_bytes, ranges_are_half_open,
                limits_and_pages, values_come_back_exactly, collections_are_separate;
            batches: each_batch_raises_the_version, writes_apply_in_order, record_conditions,
                head_conditions, a_refused_batch_leaves_no_trace, a_large_batch_is_kept_whole;
            log: logged_writes_are_listed_in_order, an_unknown_head_must_reload,
                a_reader_can_fall_off_the_log, a_huge_batch_is_never_listed_in_part;
            partitions: awkward_names_are_kept_apart, partitions_are_paged_by_bytes,
                the_backlog_follows_the_queue;
            leases: a_lease_has_one_holder, a_lease_needs_a_partition, a_lease_fences_batches,
                a_lease_expires;
            erasure: an_erasing_batch_starts_an_epoch, an_erased_partition_is_gone,
                a_recreated_partition_has_a_new_epoch;
            races: conditional_increments_are_exact, one_creator_wins, one_worker_gets_the_lease,
                readers_see_whole_batches, a_follower_misses_no_change, erasure_fences_writers;
            watching: every_watcher_gets_a_hint, hints_lead_to_the_last_batch;
            vectors: items_come_back_exactly, the_first_vector_fixes_the_dimension,
                scores_and_filters, search_agrees_with_sorting_everything,
                a_search_finds_what_was_just_written;
            model: agrees_with_a_model;
        }
        $crate::file_conformance_tests!($crate::conformance::files::in_a_space($fresh));
    };
    (@define $fresh:expr; $($topic:ident: $($check:ident),+;)+) => {
        $($(
            #[test]
            fn $check() {
                $crate::conformance::$topic::$check(&$fresh);
            }
        )+)+
    };
}
