"""The stories of `stories.asc`, and what CUDA 13.0 gave for each on an H200."""

import re
from pathlib import Path

PROGRAM = Path(__file__).with_suffix(".asc").read_text()
NAMES = re.findall(r'STORY\("(.*?)"', PROGRAM)
ON_CUDA = {
    "shuffles": "64210800",
    "votes": "dcab49e2",
    "reductions": "e3b391b0",
    "barriers": "99a39580",
    "atomics": "7cd08b1f",
    "bits": "4bd0d3f1",
    "halves": "f0b74b7c",
    "saturates": "ed274260",
    "rounds": "a6e1ad96",
    "a barrier between warps": "d79ef660",
    "no barrier between warps": "fault",
    "no barrier between lanes": "fault",
    "no barrier after a read": "fault",
    "a read of the last element": "040f7bdf",
    "a read past the end": "fault",
    "a write before the start": "fault",
    "a read past shared memory": "fault",
    "an aligned vector": "040f7bdf",
    "a misaligned vector": "fault",
    "a block past its bound": "fault",
    "a failed assertion": "fault",
}
