"""Choosing the index, and running it."""

import math

from rhonet_cli.algorithms.neighbors.keys import SPAN
from rhonet_cli.algorithms.neighbors.long_segments import LongSegmentIndex
from rhonet_cli.algorithms.neighbors.net import NetIndex
from rhonet_cli.algorithms.neighbors.problem import Index, Search, Side, Sink, pair_count
from rhonet_cli.algorithms.neighbors.segments import SegmentIndex
from rhonet_cli.runtime import Array, Runtime

TRIFLE = 3e6  # nanoseconds: less than it takes to plan
HOUR = 3600e9
PAIR_COST = 30  # to weigh, list and drop one pair of neighbors


def _segment_indexes(
    search: Search, firsts: Side, seconds: Side | None, runtime: Runtime
) -> list[Index]:
    if search.metric.edits is None or not search.metric.ordered:
        return []
    short = 2 * SPAN if search.ruler.most_edits(2 * SPAN, 2 * SPAN) <= 4 else SPAN
    indexes: list[Index] = [SegmentIndex(search, firsts, seconds, short)]
    if max(side.words.length_range()[1] for side in (firsts, seconds or firsts)) > short:
        runtime.require_memory(80 * (len(firsts) + 2 * len(seconds or ())), "the segment index")
    if firsts.words.length_range()[1] > short:
        indexes.append(LongSegmentIndex(search, firsts, seconds, short))
    if seconds is not None and seconds.words.length_range()[1] > short:
        indexes.append(LongSegmentIndex(search, seconds, firsts, short, swapped=True))
    return indexes


def _choose(net: NetIndex) -> tuple[str, list[Index]]:
    search, firsts, seconds = net.search, net.firsts, net.seconds
    longest = max(side.words.length_range()[1] for side in (firsts, seconds or firsts))
    trifling = pair_count(firsts, seconds) * search.measuring_cost(longest) < TRIFLE
    if search.index == "net" or (search.index == "auto" and trifling):
        return "net", [net]
    segments = net.runtime.call(lambda: _segment_indexes(search, firsts, seconds, net.runtime))
    cost = sum(index.cost for index in segments) if segments else math.inf
    if cost < math.inf and (search.index == "segments" or cost < net.least_cost or cost < net.cost):
        return "segments", segments
    return "net", [net]


def _warn_if_slow(indexes: list[Index], net: NetIndex, runtime: Runtime) -> None:
    cost = sum(index.cost for index in indexes)
    if cost > HOUR / 100:
        cost += PAIR_COST * net.trial.near * pair_count(net.firsts, net.seconds)
    hours = cost / HOUR / runtime.workers
    if hours >= 1:
        time = f"{hours / 24:,.0f} days" if hours >= 48 else f"{hours:.1f} hours"
        runtime.warn(
            f"by a sample, this search will take about {time}. It would be much quicker with a "
            "smaller -r, a longer -k, less input, or more threads."
        )


def find_pairs(
    search: Search, firsts: Side, seconds: Side | None, sink: Sink, runtime: Runtime
) -> None:
    """Give `sink` each (first, second) within the radius once, in no set order.

    With no `seconds`, the pairs are those of two different firsts, either way round.
    """
    possible = pair_count(firsts, seconds)
    if not possible:
        return
    net = NetIndex(search, firsts, seconds, runtime)
    name, indexes = _choose(net)
    if possible > 10**8 and not search.tally.estimated:
        search.tally.estimated = True
        _warn_if_slow(indexes, net, runtime)
    sizes: list[int] = []

    def report(pairs: Array) -> None:
        sizes.append(len(pairs))
        sink(pairs)

    measured, tally = sum(index.run(report, runtime) for index in indexes), search.tally
    if not tally.index:
        tally.index, tally.possible, tally.measured, tally.found = (
            name,
            possible,
            measured,
            sum(sizes),
        )
