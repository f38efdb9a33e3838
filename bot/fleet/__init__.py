"""The bot's side of its runners: who they are, what they hold, and the routes that they call."""
