import ctypes
import struct
from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._gpu import burn_in
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report import burn_in_table

GOOD = {"teraflops": 400, "celsius": 60, "slowdown": None, "wrong_products": 0, "wrong_blocks": 0, "ecc_errors": 0}


def test_expected_sum_is_the_product():
    size = 32
    left, right, total = (struct.unpack(f"{size * size}f", each) for each in burn_in.operands(size))
    product = [
        sum(left[inner * size + row] * right[column * size + inner] for inner in range(size))
        for column in range(size)
        for row in range(size)
    ]
    assert [each * burn_in.PRODUCTS_PER_ROUND for each in product] == list(total)
    assert len(set(total)) > 1


def test_no_partial_sum_of_the_largest_matrices_is_rounded():
    assert max(map(abs, burn_in.LEFT)) * max(map(abs, burn_in.RIGHT)) * 16384 * burn_in.PRODUCTS_PER_ROUND <= 2**24


class Gpu:
    """Stands for both CUDA and cuBLAS. A round's sum appears only when the round is awaited."""

    def __init__(self, wrong_round):
        self.wrong_round, self.memory, self.rounds = wrong_round, {}, 0
        self.target, self.stream, self.idle_copies = None, None, 0
        self.cublasCreate_v2 = self.cublasSetMathMode = lambda *_arguments: 0

    def get(self, kind, function, *arguments):
        if function == "cuMemAlloc_v2":
            self.memory[len(self.memory)] = bytes(arguments[0].value)
            return len(self.memory) - 1
        return kind({"cuMemGetInfo_v2": 1 << 16, "cuEventElapsedTime": 1}.get(function, 0))

    def call(self, function, *arguments):
        if function == "cuStreamCreate":
            self.is_non_blocking = arguments[1] == 1
        elif function == "cuMemsetD32_v2":
            self.memory[arguments[0]] = bytes(arguments[1]) * arguments[2].value
        elif function == "cuMemcpyDtoH_v2":
            # A copy waits for products in any other kind of stream.
            self.idle_copies += self.target is None or self.stream is None or not self.is_non_blocking
            ctypes.memmove(arguments[0], self.memory[arguments[1]], arguments[2].value)
        elif function == "cuEventSynchronize":
            self.rounds += 1
            if self.rounds != self.wrong_round:
                self.memory[self.target] = burn_in.operands(16)[2]
            self.target = None

    def cublasSetStream_v2(self, _handle, stream):
        self.stream = stream

    def cublasSgemm_v2(self, *arguments):
        self.target = arguments[-2]
        self.memory[self.target] = bytes(len(self.memory[self.target]))


@pytest.mark.parametrize("wrong_round", [None, 1, 2, 4])
def test_each_round_is_checked_once_and_the_gpu_works_meanwhile(wrong_round):
    gpu, library = Gpu(wrong_round), SimpleNamespace(device=lambda _index: None, reading=lambda *_words, **_kind: 0)
    result = burn_in.burn(burn_in.Load(gpu, gpu, 0, 16, burn_in.operands(16)), library, 0, seconds=0)
    assert (gpu.rounds, result["wrong_products"], result["wrong_blocks"]) == (4, int(bool(wrong_round)), 0)
    # That of the last round's sum.
    assert gpu.idle_copies == 1


@pytest.mark.parametrize(
    ("own", "verdict"),
    [
        ({"teraflops": 360, "celsius": 75}, None),
        ({"teraflops": 359}, "slow: its peers reach 400 TFLOPS"),
        ({"celsius": 76}, "hot: its peers reach 60 C"),
        ({"slowdown": "heat"}, "hot: slowed down by heat"),
        ({"wrong_products": 1}, "wrong: 1 rounds of products"),
        ({"error": "cuInit gave CUDA error 999."}, "wrong: cuInit gave CUDA error 999"),
        ({"teraflops": 60, "name": "T4"}, None),
    ],
)
def test_gpu_is_held_against_its_own_model(own, verdict):
    results = {"a": [{**GOOD, "name": "H100", "uuid": "1", **own}], "b": [{**GOOD, "name": "H100", "uuid": "2"}]}
    assert burn_in_table.judge(results, 90, 15)["failures"].get("a") == (verdict and f"GPU 0 is {verdict}")
