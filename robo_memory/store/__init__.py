"""A store is an event log, its projection and its journal. No other package touches SQLite."""
