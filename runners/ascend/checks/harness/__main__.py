"""`python -m harness PROGRAM ...` runs one of this folder's programs."""

import gc
import importlib
import os
import sys
import warnings

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    # torch makes many objects that live to the end. Collecting and freeing them takes seconds.
    gc.set_threshold(100_000)
    # Otherwise `assert_close` imports the distributed tensors, and sympy with them.
    vars(importlib.import_module("torch.distributed"))["is_available"] = lambda: False
    importlib.import_module(f".{sys.argv.pop(1)}", __package__).main()
    sys.stdout.flush()
    os._exit(0)
