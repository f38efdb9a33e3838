"""Work on build machines. Knows nothing of GitHub."""

import os

NO_AUTOLOAD = {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}
"""`import torch` would else import torch-npu, which fails where CANN is absent."""

os.environ.update(NO_AUTOLOAD)
