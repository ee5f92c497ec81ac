"""Host names that are hard on a hostlist: shared prefixes, mixed padding, digits in the middle, huge numbers."""

from hypothesis import strategies

prefixes = strategies.sampled_from(["n", "gpu", "gpu-", "r1n", "r01n", "a.b", "ip-10-0-0-", "x_", ""])
numbers = strategies.one_of(
    strategies.builds(str.zfill, strategies.integers(0, 12).map(str), strategies.integers(1, 3)),
    strategies.builds(str.zfill, strategies.integers(97, 102).map(str), strategies.integers(1, 4)),
    strategies.integers(10**9 - 2, 10**9 + 2).map(str),
    strategies.just(""),
)
suffixes = strategies.sampled_from(["", "", "", "-ib", "a"])
names = strategies.builds(lambda *parts: "".join(parts), prefixes, numbers, suffixes).filter(
    lambda name: name[:1].isalnum()
)
name_lists = strategies.lists(names, min_size=1, max_size=40)
