"""Work for Ascend's torch_npu and op-plugin."""
