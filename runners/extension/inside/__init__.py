"""These modules run in the sandbox, beside the project's code, as the package `opferry_inside`.

They import nothing else of opferry's. What they write is JSON and raw bytes, never a pickle.
"""
