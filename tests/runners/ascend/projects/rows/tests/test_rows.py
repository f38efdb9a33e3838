import rows  # noqa: F401
import torch


def test_row_sums():
    for dtype in (torch.float32, torch.float64):
        x = torch.randn(5, 100, dtype=dtype)
        torch.testing.assert_close(torch.ops.rows.row_sums(x, 0.5), x.sum(dim=1) * 0.5)
