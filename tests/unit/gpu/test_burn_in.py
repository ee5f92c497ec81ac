import struct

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
