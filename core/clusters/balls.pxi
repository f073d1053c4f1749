# From pairs to balls: weights, and the neighbor lists of the words that the peel will look at.
#
# Each step reads the smallest array that answers it, since all of them wait on the cache. A word's
# mark is a byte: 0 once it is removed, else its count + 1, or LARGE_COUNT if that must be looked
# up. Passes over all the pairs first sift them through a set of words, a bit for each.

cdef enum:
    LARGE_COUNT = 255
    SIFTED = 1024  # pairs at a time


cdef struct BallState:
    const int64_t* counts
    uint8_t* marks
    int64_t* weights  # of each word's ball; minus the cluster once the word is removed
    uint32_t* degrees  # its number of neighbors, or where its open list ends


cdef inline int64_t remaining_count(const BallState* state, uint32_t word) noexcept nogil:
    cdef int64_t mark = state.marks[word]
    return state.counts[word] if mark == LARGE_COUNT else mark - (mark != 0)


cdef inline bint holds(const uint8_t* words, uint32_t word) noexcept nogil:
    return words[word >> 3] >> (word & 7) & 1


cdef inline void sift(const uint8_t* words, const uint32_t* ends, int count,
                      uint8_t* held) noexcept nogil:
    """A loop of its own, in which no read waits for another."""
    cdef int i
    for i in range(count):
        held[i] = holds(words, ends[i])


cdef class Balls:
    """What is known of each remaining word's ball. Any threads may add pairs at once."""

    cdef BallState state
    cdef readonly object counts, marks, weights, degrees

    def __init__(self, counts):
        cdef const int64_t[::1] count_view = counts
        cdef uint8_t[::1] marks = np.empty(len(counts), np.uint8)
        cdef int64_t[::1] weights = np.empty(len(counts), np.int64)
        cdef uint32_t[::1] degrees = np.empty(len(counts), np.uint32)
        self.counts, self.marks = counts, marks.base
        self.weights, self.degrees = weights.base, degrees.base
        self.state = BallState(&count_view[0], &marks[0], &weights[0], &degrees[0])

    def start(self, int64_t start, int64_t stop):
        """Make these words remain."""
        cdef BallState state = self.state
        cdef int64_t word
        with nogil:
            for word in range(start, stop):
                state.marks[word] = min(state.counts[word] + 1, LARGE_COUNT)
                state.weights[word], state.degrees[word] = state.counts[word], 0

    def add_pairs(self, const uint32_t[:, ::1] pairs):
        """Add each pair of remaining words to both their balls."""
        cdef BallState state = self.state
        cdef const uint32_t* ends = &pairs[0, 0]
        cdef int64_t i, count = 2 * pairs.shape[0]
        with nogil:
            for i in range(count):
                if i + 2 * AHEAD < count:
                    prefetch(&state.marks[ends[i + 2 * AHEAD]])
                    prefetch(&state.weights[ends[i + 2 * AHEAD]])
                    prefetch(&state.degrees[ends[i + 2 * AHEAD]])
                atomic_add64(&state.weights[ends[i]], remaining_count(&state, ends[i ^ 1]))
                atomic_add32(&state.degrees[ends[i]], 1)

    def record_clusters(self, const uint32_t[::1] removed, const uint32_t[::1] bounds,
                        int64_t first):
        """The words between `bounds` make up the clusters from `first` on."""
        cdef int64_t* weights = self.state.weights
        cdef int64_t i, cluster = 0, last = bounds[bounds.shape[0] - 1] - 1
        with nogil:
            for i in range(bounds[0], last + 1):
                prefetch(&weights[removed[min(i + AHEAD, last)]])
                weights[removed[i]] = -(first + cluster)
                cluster += i + 1 == bounds[cluster + 1]

    def drop_pairs(self, const uint32_t[:, ::1] pairs, const uint8_t[::1] remaining):
        """Take removed words out of their neighbors' balls; return the pairs still whole."""
        result = np.empty((len(pairs) + 1, 2), np.uint32)
        cdef uint32_t[:, ::1] kept = result
        cdef BallState state = self.state
        cdef const uint32_t* ends
        cdef uint8_t[2 * SIFTED] held
        cdef uint32_t[SIFTED + 1] stayers, leavers
        cdef int64_t start = 0, whole = 0
        cdef int i, ahead, count, broken
        with nogil:
            while start < pairs.shape[0]:
                ends, count, broken = &pairs[start, 0], min(pairs.shape[0] - start, SIFTED), 0
                sift(&remaining[0], ends, 2 * count, held)
                for i in range(count):
                    memcpy(&kept[whole, 0], ends + 2 * i, 8)
                    whole += held[2 * i] & held[2 * i + 1]
                    stayers[broken] = ends[2 * i + held[2 * i + 1]]
                    leavers[broken] = ends[2 * i + held[2 * i]]
                    broken += held[2 * i] ^ held[2 * i + 1]
                for i in range(-AHEAD, broken if broken else -AHEAD):
                    ahead = min(i + AHEAD, broken - 1)
                    prefetch(&state.weights[stayers[ahead]])
                    prefetch(&state.degrees[stayers[ahead]])
                    prefetch(&state.counts[leavers[ahead]])
                    if i >= 0:
                        atomic_add64(&state.weights[stayers[i]], -state.counts[leavers[i]])
                        atomic_add32(&state.degrees[stayers[i]], UINT32_MAX)
                start += count
        return result[:whole].copy()

    def open_lists(self, const uint32_t[::1] words, uint32_t[:, ::1] spans, uint8_t[::1] listed):
        """Lay these words' lists out in turn, and add the words to the set `listed`.

        Sets each span's start, and returns the room that the lists need.
        """
        cdef BallState state = self.state
        cdef int64_t i, total = 0
        with nogil:
            for i in range(words.shape[0]):
                spans[i, 0] = total
                total += state.degrees[words[i]]
                state.degrees[words[i]] = spans[i, 0]
                listed[words[i] >> 3] |= 1 << (words[i] & 7)
        return total

    def fill_lists(self, const uint32_t[:, ::1] pairs, const uint8_t[::1] listed,
                   uint32_t[::1] lists, bint both_ways):
        """Put each pair's second word in its first's list, if that is open; and the reverse."""
        cdef BallState state = self.state
        cdef const uint32_t* ends
        cdef uint8_t[2 * SIFTED] held
        cdef uint32_t[2 * SIFTED + 1] owners, others
        cdef int64_t start = 0
        cdef int j, count, chosen
        with nogil:
            while start < pairs.shape[0]:  # in several sweeps, so that the misses of each overlap
                ends, count, chosen = &pairs[start, 0], min(pairs.shape[0] - start, SIFTED), 0
                sift(&listed[0], ends, 2 * count, held)
                start += count
                for j in range(2 * count):
                    owners[chosen], others[chosen] = ends[j], ends[j ^ 1]
                    chosen += held[j] & (both_ways | (~j & (ends[j] != ends[j ^ 1])))
                for j in range(min(AHEAD, chosen)):
                    prefetch(&state.degrees[owners[j]])
                for j in range(chosen):
                    prefetch(&state.degrees[owners[min(j + AHEAD, chosen - 1)]])
                    owners[j] = atomic_add32(&state.degrees[owners[j]], 1)
                    prefetch(&lists[owners[j]])
                for j in range(chosen):
                    lists[owners[j]] = others[j]

    def close_lists(self, const uint32_t[::1] words, uint32_t[:, ::1] spans):
        """Set each span's stop, and leave each word's degree as the length of its list."""
        cdef BallState state = self.state
        cdef int64_t i
        with nogil:
            for i in range(words.shape[0]):
                spans[i, 1] = state.degrees[words[i]]
                state.degrees[words[i]] -= spans[i, 0]


def tally_pairs(const uint32_t[:, ::1] pairs, const int64_t[::1] counts, int64_t[:, ::1] sums,
                bint both_ways):
    """Add each second word to its first's (weight, degree); and the reverse.

    `sums` is one thread's own: with pairs far outnumbering words, shared ones are fought over.
    """
    cdef int64_t i
    cdef uint32_t first, second
    with nogil:
        for i in range(pairs.shape[0]):
            first, second = pairs[i, 0], pairs[i, 1]
            sums[first, 0] += counts[second]
            sums[first, 1] += 1
            if both_ways:
                sums[second, 0] += counts[first]
                sums[second, 1] += 1


def later_neighbors(const uint32_t[::1] words, const uint32_t[:, ::1] spans,
                    const uint32_t[::1] lists):
    """From the words' lists, the pairs whose second word is the larger, in order."""
    cdef list memory = []
    sizes = np.diff(spans)
    cdef int64_t i, j, count, total = 0, longest = sizes.max(initial=0) + 1
    cdef Keyed* keyed = <Keyed*>reserve(memory, 2 * longest * sizeof(Keyed))
    result = np.empty((sizes.sum(dtype=np.int64), 2), np.uint32)
    cdef uint32_t[:, ::1] pairs = result
    with nogil:
        for i in range(words.shape[0]):
            count = 0
            for j in range(spans[i, 0], spans[i, 1]):
                keyed[count].key = lists[j]
                count += lists[j] > words[i]
            sort_keyed(keyed, keyed + longest, count)
            for j in range(count):
                pairs[total + j, 0], pairs[total + j, 1] = words[i], keyed[j].key
            total += count
    return result[:total].copy()
