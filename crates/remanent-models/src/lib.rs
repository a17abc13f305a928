//! Embedding and reranking models for Remanent.
