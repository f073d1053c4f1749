"""Slow, plain twins of the algorithms, written from their definitions."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

TOLERANCE = 1e-9


def last_cell(x, y, top, left, cell):
    row = [top(j) for j in range(len(y) + 1)]
    for i, a in enumerate(x, 1):
        new = [left(i)]
        for j, b in enumerate(y):
            new.append(cell(a == b, row[j], row[j + 1], new[j]))
        row = new
    return row[-1]


@cache
def levenshtein(x, y):
    return last_cell(x, y, int, int, lambda same, d, u, w: min(d + (not same), u + 1, w + 1))


@cache
def subsequence(x, y):
    return last_cell(x, y, lambda _: 0, lambda _: 0, lambda same, d, u, w: max(d + same, u, w))


def substring(x, y):
    best, row = 0, [0] * (len(y) + 1)
    for a in x:
        row = [0, *(row[j] + 1 if a == b else 0 for j, b in enumerate(y))]
        best = max(best, *row)
    return best


def warping(x, y):
    def border(i):
        return math.inf if i else 0

    return last_cell(x, y, border, border, lambda same, *cells: min(cells) + (not same))


def hamming(x, y):
    return sum(a != b for a, b in zip(x, y, strict=True)) if len(x) == len(y) else math.inf


def by_union(common):
    return lambda x, y: (len(x) + len(y) - 2 * common(x, y)) / (len(x) + len(y) - common(x, y))


def column_counts(counts):
    columns = [Counter() for _ in next(iter(counts))]
    for word, count in counts.items():
        for column, letter in zip(columns, word, strict=True):
            column[letter] += count
    return columns, sum(counts.values())


def goodall1(counts):
    columns, total = column_counts(counts)

    def similarity(column, a):
        rarer = sum(f * (f - 1) for f in column.values() if f <= column[a])
        return 1 - Fraction(rarer, total * (total - 1))

    def distance(x, y):
        matches = [similarity(c, a) for c, a, b in zip(columns, x, y, strict=True) if a == b]
        return 0 if x == y else round(float(1 - Fraction(sum(matches), len(x))), 12)

    return distance


def lin1(counts):
    columns, total = column_counts(counts)

    def distance(x, y):
        above = below = 0
        for column, a, b in zip(columns, x, y, strict=True):
            low, high = sorted([column[a], column[b]])
            between = [f for f in column.values() if low <= f <= high]
            weight = sum(math.log(f / total) for f in between)
            above += weight if a == b else 2 * math.log(sum(between) / total)
            below += weight
        return round(1 - above / below, 12) if below else 0

    return distance


DISTANCES = {
    "levenshtein": levenshtein,
    "lcs": lambda x, y: len(x) + len(y) - 2 * subsequence(x, y),
    "hamming": hamming,
    "overlap": lambda x, y: hamming(x, y) / len(x),
    "so": by_union(subsequence),
    "so-substring": by_union(cache(substring)),
    "su": by_union(lambda x, y: (Counter(x) & Counter(y)).total()),
    "oa": warping,
    "normalized-levenshtein": lambda x, y: levenshtein(x, y) / max(len(x), len(y)),
}
FITTED = {"goodall1": goodall1, "lin1": lin1}


def distance_for(name, counts):
    return cache(FITTED[name](counts) if name in FITTED else DISTANCES[name])


def entropy(word):
    return -sum(n / len(word) * math.log2(n / len(word)) for n in Counter(word).values())


def windows(sequence, length):
    """(position from 1, word) for each window without X or a break."""
    words = [sequence[i : i + length] for i in range(len(sequence) - length + 1)]
    return [(i, word) for i, word in enumerate(words, 1) if word.isalpha() and "X" not in word]


def balls(words, distance, radius):
    return {x: {y for y in words if distance(*sorted([x, y])) <= radius + TOLERANCE} for x in words}


def rank_key(counts, weights, order):
    if order == "weight":
        return lambda word: (-weights[word], -counts[word], word)
    return lambda word: (-counts[word], -weights[word], word)


def radius_form(counts, near, order, min_count, most=None):
    """(center, members) for each cluster, from each word's ball."""
    left, clusters = set(counts), []
    while len(clusters) != most:
        weights = {x: sum(counts[y] for y in near[x] & left) for x in left}
        heavy = [word for word in left if weights[word] >= min_count]
        if not heavy:
            break
        center = min(heavy, key=rank_key(counts, weights, order))
        clusters.append((center, near[center] & left))
        left -= near[center]
    return clusters


def dbscan(counts, near, order, min_count):
    weights = {x: sum(counts[y] for y in near[x]) for x in counts}
    cores = {word for word in counts if weights[word] >= min_count}
    left, clusters = set(counts), []
    for center in sorted(cores, key=rank_key(counts, weights, order)):
        if center in left:
            members, frontier = set(), {center}
            while frontier:
                members |= frontier
                frontier = {y for x in frontier & cores for y in near[x] & left} - members
            clusters.append((center, members))
            left -= members
    return clusters


def farthest_first(words, distance, size):
    members = []
    while len(members) < min(size, len(words)):
        others = [word for word in words if word not in members]
        members.append(max(others, key=lambda x: min(distance(x, z) for z in members or words[:1])))
    return members


def rank_form(words, distance, size, density, most):
    """`words` are distinct, in order of first appearance."""
    members, left, clusters = farthest_first(words, distance, size), list(words), []
    window = max(int(density * len(words) + TOLERANCE), 1)
    while left and len(clusters) < most:
        width, inside = min(window, len(left)), {word: set(left) for word in left}
        for member in members:
            row = sorted(left, key=lambda word, member=member: distance(word, member))
            for rank, word in enumerate(row):
                start = min(max(rank - window // 2, 0), len(left) - width)
                inside[word] &= set(row[start : start + width])
        center = max(left, key=lambda word: len(inside[word]))
        clusters.append((center, inside[center]))
        left = [word for word in left if word not in inside[center]]
    return clusters


def kmodes(counts, distance, centers, most=100):
    """The centers, and each word's cluster from 0."""
    history = []
    while True:
        labels = {
            x: min(range(len(centers)), key=lambda c: distance(x, centers[c])) for x in counts
        }
        if history and labels == history[-1][2]:
            return centers, labels
        cost = sum(counts[x] * distance(x, centers[labels[x]]) for x in counts)
        history.append((cost, centers, labels))
        modes = list(centers)
        for cluster in set(labels.values()):
            columns, _ = column_counts({x: counts[x] for x in counts if labels[x] == cluster})
            modes[cluster] = "".join(max(sorted(column), key=column.get) for column in columns)
        if modes == centers:
            return centers, labels
        if len(history) == most or any(modes == seen for _, seen, _ in history):
            return min(history, key=lambda step: step[0])[1:]
        centers = modes
