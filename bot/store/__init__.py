"""Our own tables: deliveries that we acknowledged, and jobs."""
