"""Our own tables: deliveries, jobs, watched pull requests, failures, and the sweep's memory."""
