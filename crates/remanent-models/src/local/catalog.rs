//! The models that are known by a short name.

use crate::bert::Identity;

/// The embedding model to use unless another is chosen: small, fast, and English only.
pub const DEFAULT_EMBEDDER: &str = "all-MiniLM-L6-v2";
/// The cross-encoder to use unless another is chosen. English only.
pub const DEFAULT_RERANKER: &str = "ms-marco-MiniLM-L6-v2";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Embedder,
    Reranker,
}

pub(super) struct CatalogEntry {
    pub name: &'static str,
    pub id: &'static str,
    pub role: Role,
    /// [`Identity::signs`] of its weights, by which it is recognised under any name.
    signs: u64,
    /// The SHA-256 that the hub publishes for its weights.
    pub checksum: &'static str,
    /// The most tokens that it was trained to read.
    pub window: usize,
    pub query_prefix: &'static str,
    pub passage_prefix: &'static str,
}

static CATALOG: [CatalogEntry; 4] = [
    CatalogEntry {
        name: DEFAULT_EMBEDDER,
        id: "sentence-transformers/all-MiniLM-L6-v2",
        role: Role::Embedder,
        signs: 0xb4bd_d35c_1eb9_dde7,
        checksum: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        window: 256,
        query_prefix: "",
        passage_prefix: "",
    },
    CatalogEntry {
        name: "paraphrase-multilingual-MiniLM-L12-v2",
        id: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        role: Role::Embedder,
        signs: 0x5df0_0384_1b5a_6355,
        checksum: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        window: 128,
        query_prefix: "",
        passage_prefix: "",
    },
    CatalogEntry {
        name: "e5-small-v2",
        id: "intfloat/e5-small-v2",
        role: Role::Embedder,
        signs: 0xa249_20fd_2292_8d6d,
        checksum: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        window: 512,
        query_prefix: "query: ",
        passage_prefix: "passage: ",
    },
    CatalogEntry {
        name: DEFAULT_RERANKER,
        id: "cross-encoder/ms-marco-MiniLM-L6-v2",
        role: Role::Reranker,
        signs: 0xb156_b079_caa1_0b4f,
        checksum: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        window: 512,
        query_prefix: "",
        passage_prefix: "",
    },
];

/// Finds a model by its short name or its Hugging Face id, in any case.
pub(super) fn by_name(name: &str) -> Option<&'static CatalogEntry> {
    CATALOG
        .iter()
        .find(|known| known.name.eq_ignore_ascii_case(name) || known.id.eq_ignore_ascii_case(name))
}

pub(super) fn by_weights(identity: Identity) -> Option<&'static CatalogEntry> {
    CATALOG.iter().find(|known| known.signs == identity.signs)
}

/// The short names of the models for a role, as a list for people to read.
pub(super) fn names(role: Role) -> String {
    CATALOG
        .iter()
        .filter(|known| known.role == role)
        .map(|known| known.name)
        .collect::<Vec<_>>()
        .join(", ")
}
