"""The sweep job: where every op stands, and what an extension needs."""
