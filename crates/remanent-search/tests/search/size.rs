//! The size that an index reports, on which the memory budget relies.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use remanent_search::{Document, Embedding, Index};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// The bytes that glibc uses for an allocation.
fn taken(layout: Layout) -> usize {
    (layout.size() + 8).next_multiple_of(16).max(32)
}

// SAFETY: every call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get().wrapping_add(taken(layout)));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get().wrapping_sub(taken(layout)));
        // SAFETY: likewise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn build(messages: u128) -> Index {
    let (mut index, mut random) = (Index::default(), fastrand::Rng::with_seed(1));
    let vectors = [Embedding::new(&[0.05; 384], 1)];
    for key in 0..messages {
        // A few words are common, and most are rare.
        let word = |_| {
            let mut letters = fastrand::Rng::with_seed(5000_f32.powf(random.f32()) as u64);
            (0..6).map(|_| letters.lowercase()).chain([' ']).collect::<String>()
        };
        let (text, conversation) =
            (&(0..15).map(word).collect::<String>(), &(key / 20).to_string());
        index.insert(Document { key, conversation, text, labels: vec![1], ..Document::default() });
        index.set_vectors(key, &vectors);
    }
    index
}

#[test]
fn the_reported_size_is_close_to_the_allocated_size() {
    // Initialises the static tables, which must not count towards the index.
    build(1);
    for messages in [3, 10, 100, 2000] {
        let before = HELD.get();
        let index = build(messages);
        let share = index.bytes() as f64 / HELD.get().wrapping_sub(before) as f64;
        assert!((0.95..1.2).contains(&share), "{share} with {messages} messages");
    }
}
