# From pairs to balls: weights, and the neighbor lists of the words that the peel will look at.
#
# One byte for each word says what most steps need, and fits the cache better than its count does:
#
#     0            removed
#     low 7 bits   count + 1, or LARGE_COUNT if the count must be looked up
#     high bit     its list is being filled

cdef enum:
    LARGE_COUNT = 127
    LISTED = 128


cdef struct BallState:
    const int64_t* counts
    uint8_t* marks
    int64_t* weights  # never below the ball's weight; minus the cluster once the word is removed
    uint32_t* degrees  # never below the number of neighbors; while LISTED, the end of its list


cdef inline int64_t remaining_count(const BallState* state, uint32_t word) noexcept nogil:
    cdef int64_t mark = state.marks[word] & LARGE_COUNT
    return state.counts[word] if mark == LARGE_COUNT else mark - (mark != 0)


cdef class Balls:
    """What is known of each remaining word's ball. Any threads may add pairs at once."""

    cdef BallState state
    cdef readonly object counts, marks, weights, degrees

    def __init__(self, counts):
        cdef const int64_t[::1] count_view = counts
        cdef uint8_t[::1] marks = np.empty(len(counts), np.uint8)
        cdef int64_t[::1] weights = np.empty(len(counts), np.int64)
        cdef uint32_t[::1] degrees = np.empty(len(counts), np.uint32)
        self.counts, self.marks, self.weights, self.degrees = counts, marks.base, weights.base, degrees.base
        self.state = BallState(&count_view[0], &marks[0], &weights[0], &degrees[0])

    def start(self, int64_t start, int64_t stop):
        """Make these words remain."""
        cdef BallState state = self.state
        cdef int64_t word
        with nogil:
            for word in range(start, stop):
                state.marks[word] = min(state.counts[word] + 1, LARGE_COUNT)
                state.weights[word], state.degrees[word] = state.counts[word], 0

    def forget_pairs(self, int64_t start, int64_t stop):
        cdef BallState state = self.state
        cdef int64_t word
        with nogil:
            for word in range(start, stop):
                state.weights[word] = state.counts[word] if state.marks[word] else state.weights[word]
                state.degrees[word] = 0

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

    def remaining_pairs(self, const uint32_t[:, ::1] pairs):
        """The pairs that have lost neither word."""
        result = np.empty((len(pairs) + 1, 2), np.uint32)
        cdef uint32_t[:, ::1] kept = result
        cdef const uint8_t* marks = self.state.marks
        cdef int64_t i, count = 0
        with nogil:
            for i in range(pairs.shape[0]):
                kept[count, 0], kept[count, 1] = pairs[i, 0], pairs[i, 1]
                count += (marks[pairs[i, 0]] != 0) & (marks[pairs[i, 1]] != 0)
        return result[:count].copy()

    def open_lists(self, const uint32_t[::1] words, uint32_t[:, ::1] spans):
        """Lay these words' lists out in turn. Sets each span's start; returns the room they need."""
        cdef BallState state = self.state
        cdef int64_t i, total = 0
        with nogil:
            for i in range(words.shape[0]):
                spans[i, 0] = total
                total += state.degrees[words[i]]
                state.degrees[words[i]] = spans[i, 0]
                state.marks[words[i]] |= LISTED
        return total

    def fill_lists(self, const uint32_t[:, ::1] pairs, uint32_t[::1] lists, bint both_ways):
        """Put each pair's second word in its first's list, if that is open; and the reverse."""
        cdef BallState state = self.state
        cdef const uint32_t* ends = &pairs[0, 0]
        cdef uint32_t[1025] owners, others
        cdef int64_t i, start = 0, count = 2 * pairs.shape[0]
        cdef int j, chosen, step = 1 if both_ways else 2
        with nogil:
            while start < count:  # in three sweeps, so that the cache misses of each overlap
                i, start, chosen = start, min(start + 1024, count), 0
                while i < start:
                    owners[chosen], others[chosen] = ends[i], ends[i ^ 1]
                    chosen += (state.marks[ends[i]] >= LISTED) & (ends[i] != ends[i ^ 1])
                    i += step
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
                state.marks[words[i]] &= LARGE_COUNT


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
