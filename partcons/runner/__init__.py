"""From a spec to stored tables: planning, execution and the store."""
