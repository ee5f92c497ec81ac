"""The driver's own CUDA library, through ctypes, so that a test of the GPUs compiles nothing."""

from __future__ import annotations

import ctypes
from typing import Any

from .._base.errors import ClusterError

LIBRARY = "libcuda.so.1"


class Cuda:
    def __init__(self, path: str) -> None:
        try:
            self.library = ctypes.CDLL(path)
        except OSError as error:
            raise ClusterError(f"This test needs the NVIDIA driver: {error}") from None
        self.call("cuInit", 0)

    def call(self, function: str, *arguments: Any) -> None:
        if code := getattr(self.library, function)(*arguments):
            raise ClusterError(f"{function} gave CUDA error {code}. Read `dmesg`.")

    def get(self, kind: Any, function: str, *arguments: Any) -> Any:
        result = kind()
        self.call(function, ctypes.byref(result), *arguments)
        return result
