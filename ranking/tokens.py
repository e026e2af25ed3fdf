"""The words of many texts as integers. Making a string of each occurrence would take a fifth of the ranker's time."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tokens:
    def __init__(self, plain: Sequence[bytes]) -> None:
        """Each text is ASCII, with spaces between its words."""
        self._joined = b" ".join([b"", *plain, b" " * 16])
        in_word = np.frombuffer(self._joined, np.uint8) != ord(" ")
        self._starts, self._ends = (np.flatnonzero(in_word[1:] != in_word[:-1]) + 1).reshape(-1, 2).T.copy()
        self.text_ends = np.searchsorted(self._starts, np.cumsum([len(text) + 1 for text in plain]))

    def keys(self) -> np.ndarray:
        """A 64-bit hash of each occurrence, whose high bits are well spread."""
        joined, starts, ends = self._joined, self._starts, self._ends
        eights, lengths = np.ndarray(len(joined) - 7, "<u8", joined, strides=1), ends - starts
        keys = (eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")) * _MIXER
        long = np.flatnonzero(lengths > 8)
        rest = eights[starts[long] + 8] & _FIRST_BYTES.take(lengths[long] - 8, mode="clip")
        longest = np.flatnonzero(lengths[long] > 16)
        rest[longest] ^= np.array(list(map(crc32, self.spelled(long[longest]))), np.uint64)
        keys[long] = (keys[long] ^ keys[long] >> 32 ^ rest) * _MIXER
        return keys

    def checksums(self) -> np.ndarray:
        """The CRC-32 of each occurrence, which unlike `keys` may be stored."""
        distinct, same = np.unique(self.keys(), return_inverse=True)
        samples = np.empty(len(distinct), int)
        samples[same] = np.arange(len(same))
        return np.fromiter(map(crc32, self.spelled(samples)), np.uint32, len(samples))[same]

    def spelled(self, places: np.ndarray) -> list[bytes]:
        spans = map(slice, self._starts[places].tolist(), self._ends[places].tolist())
        return list(map(self._joined.__getitem__, spans))
