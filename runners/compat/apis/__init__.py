"""The APIs that are not ops: types, macros, operators and headers."""
