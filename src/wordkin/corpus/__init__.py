"""Files to token tables, a shard at a time."""
