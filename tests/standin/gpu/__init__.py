"""A real NVIDIA GPU stands in for the NPU. Unlike the emulator, it runs its threads at once."""
