//! Memory for AI agents: keeps conversations and recalls the right parts in milliseconds.
