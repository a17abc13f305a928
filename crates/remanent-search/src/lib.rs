//! Remanent's search index and conversation-aware ranker.
