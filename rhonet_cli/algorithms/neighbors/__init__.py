"""The one neighbor search: every pair of words within a radius, found once."""

from rhonet_cli.algorithms.neighbors.problem import Search, Side
from rhonet_cli.algorithms.neighbors.search import find_pairs

__all__ = ["Search", "Side", "find_pairs"]
