"""Reading the CUDA sources of a PyTorch tree."""
