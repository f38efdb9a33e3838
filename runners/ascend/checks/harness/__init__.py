"""Runs a port's cases on the emulator and on the CPU, and compares them.

It is a program for the sandbox, which sees only this folder, so it imports nothing else of opferry.
"""

from .case import twin

__all__ = ["twin"]
