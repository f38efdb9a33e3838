"""Slash commands. Each runs inside its delivery's workflow, so its I/O is in steps."""

from bot.commands import jobs, pulls, reports
from bot.commands.dispatch import obey
from bot.commands.registry import COMMANDS

__all__ = ["COMMANDS", "jobs", "obey", "pulls", "reports"]
