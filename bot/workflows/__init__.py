"""Durable workflows on DBOS.

A workflow in flight is replayed by whichever release runs next. So workflow and step names are
fixed, what they store is JSON, and a change to a sequence of steps goes behind `DBOS.patch_async`.
"""
