"""What the workflows need of GitHub. `bot.github` and `bot.dryrun` each provide it."""
