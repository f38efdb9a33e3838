"""From CUDA to Ascend C SIMT, a pass in each module."""
