"""Our own tables: deliveries that we acknowledged, jobs, and what the sweep last saw."""
