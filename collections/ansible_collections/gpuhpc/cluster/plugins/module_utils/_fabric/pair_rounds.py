"""Finds the slow nodes among like ones, in two rounds of tests between pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

Pair = tuple[str, str]
# In GB/s. A pair that failed has 0, and one that got no turn is left out.
Rates = Mapping[Pair, float]
# It gets lists that may run side by side. The pairs within one share a node, and so take turns.
Measure = Callable[[list[list[Pair]]], Rates]


def usual(rates: Rates) -> float:
    """The upper quartile, which is a healthy pair's even if most pairs are slow."""
    return sorted(rates.values())[len(rates) * 3 // 4] if rates else 0


def fast_pairs(rates: Rates, percent: int) -> list[Pair]:
    least = usual(rates) * percent / 100
    return [pair for pair, rate in rates.items() if rate and rate >= least]


def second_round(names: Sequence[str], first: Rates, percent: int) -> list[list[Pair]]:
    """Each node that is in doubt meets one that has proved itself."""
    if len(names) == 3:
        # The one pair so far says nothing without the other two.
        return [[(names[0], names[2]), (names[1], names[2])]]
    proven = [name for pair in fast_pairs(first, percent) for name in pair]
    known = set(proven)
    turns = defaultdict(list)
    for number, name in enumerate(name for name in names if proven and name not in known):
        turns[proven[number % len(proven)]].append(name)
    return [[(partner, name) for name in own] for partner, own in turns.items()]


def slow_nodes(rates: Rates, percent: int) -> dict[str, float]:
    """Those that were slow with every partner, one of which was fast with another. With their best rate."""
    proven = {name for pair in fast_pairs(rates, percent) for name in pair}
    slow: dict[str, float] = {}
    for pair, rate in rates.items():
        if len(doubtful := set(pair) - proven) == 1:
            name = doubtful.pop()
            slow[name] = max(rate, slow.get(name, 0))
    return slow


def run(names: Sequence[str], measure: Measure, percent: int) -> list[Rates]:
    """Returns each round's rates. Neighbours in `names` meet first."""
    first = measure([[pair] for pair in zip(names[::2], names[1::2])])
    again = second_round(names, first, percent)
    return [first, measure(again)] if again else [first]
