"""Routers that turn GitHub events into intents, without I/O."""
