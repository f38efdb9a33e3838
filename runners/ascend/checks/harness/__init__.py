"""This program runs a port's cases on the emulator and on the CPU, and compares them.

It runs in a sandbox that sees only this folder, so it imports nothing else of opferry.
"""
