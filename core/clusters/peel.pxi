# Peeling: take the best ball, remove it, repeat.
#
# Weights only fall, so a word waits under its last known weight and is weighed again at its turn.
# The queue is a radix heap: pile b holds the weights that first differ from the current one in
# bit b - 1, and pile 0 those equal to it.

cdef struct Pile:
    Keyed* items  # key: a weight; item: a place in the tier
    int64_t count
    int64_t room

cdef struct Peel:
    BallState state
    const uint32_t* tier  # words, by falling count and then in byte order
    const uint32_t* starts
    const uint32_t* lists
    Pile[66] piles  # the last is spare
    int64_t level
    int64_t min_count
    bint by_count
    # No word outside the tier ranks as high as this.
    int64_t floor_weight
    int64_t floor_count
    int64_t floor_word
    int64_t cluster  # the last number given
    int64_t last_cluster
    uint32_t* centers
    bint out_of_memory


cdef inline bint make_room(Peel* peel, Pile* pile, int64_t count) noexcept nogil:
    cdef void* grown
    if count > pile.room:
        grown = realloc(pile.items, (count + count // 2 + 64) * sizeof(Keyed))
        if not grown:
            peel.out_of_memory = True
            return False
        pile.items, pile.room = <Keyed*>grown, count + count // 2 + 64
    return True


cdef inline void enqueue(Peel* peel, int64_t weight, uint32_t place) noexcept nogil:
    cdef Pile* pile = &peel.piles[bit_length(weight ^ peel.level)]
    if make_room(peel, pile, pile.count + 1):
        pile.items[pile.count] = Keyed(weight, place)
        pile.count += 1


cdef bint next_level(Peel* peel) noexcept nogil:
    """Bring the words of the highest waiting weight to pile 0, in the tier's order."""
    cdef Pile* pile = peel.piles
    cdef int64_t i
    while not pile.count:
        pile += 1
        if pile == &peel.piles[65]:
            return False
    if pile != peel.piles:
        peel.level = 0
        for i in range(pile.count):
            peel.level = max(peel.level, <int64_t>pile.items[i].key)
        for i in range(pile.count):
            if peel.state.marks[peel.tier[pile.items[i].item]]:
                enqueue(peel, pile.items[i].key, pile.items[i].item)
        free(pile.items)
        pile[0] = Pile(NULL, 0, 0)
        pile = peel.piles
    for i in range(pile.count):
        pile.items[i].key = pile.items[i].item
    if make_room(peel, &peel.piles[65], pile.count):
        sort_keyed(pile.items, peel.piles[65].items, pile.count)
    return not peel.out_of_memory


cdef inline bint below_floor(const Peel* peel, int64_t weight, uint32_t word) noexcept nogil:
    cdef int64_t count
    if weight > peel.floor_weight and not peel.by_count:
        return False
    count = peel.state.counts[word]
    if peel.by_count and count != peel.floor_count:
        return count < peel.floor_count
    if weight != peel.floor_weight:
        return weight < peel.floor_weight
    return count < peel.floor_count if count != peel.floor_count else word > peel.floor_word


cdef bint peel_level(Peel* peel) noexcept nogil:
    """Give each word in pile 0 its turn. Returns whether to go on."""
    cdef BallState state = peel.state
    cdef const Keyed* turns = peel.piles[0].items
    cdef const uint32_t* ball
    cdef int64_t i, j, weight, size, last = peel.piles[0].count - 1
    cdef uint32_t place, word
    peel.piles[0].count = 0
    for i in range(last + 1):
        place = turns[min(i + AHEAD, last)].item
        prefetch(&peel.tier[place])
        prefetch(&peel.starts[place])
        place = turns[min(i + AHEAD // 2, last)].item
        prefetch(&peel.lists[peel.starts[place]])
        prefetch(&state.marks[peel.tier[place]])
        prefetch(&state.degrees[peel.tier[place]])
        place = turns[i].item
        word = peel.tier[place]
        if not state.marks[word]:
            continue
        if below_floor(peel, peel.level, word) or peel.cluster == peel.last_cluster:
            return False
        ball, size = peel.lists + peel.starts[place], state.degrees[word]
        weight = remaining_count(&state, word)
        for j in range(size):
            weight += remaining_count(&state, ball[j])
        if weight < peel.level:
            state.weights[word] = weight
            if weight >= peel.min_count:
                enqueue(peel, weight, place)
            continue
        peel.cluster += 1
        peel.centers[0] = word
        peel.centers += 1
        state.marks[word], state.weights[word] = 0, -peel.cluster
        for j in range(size):
            if state.marks[ball[j]]:
                state.marks[ball[j]], state.weights[ball[j]] = 0, -peel.cluster
    return True


cdef void peel_tier(Peel* peel, int64_t size) noexcept nogil:
    cdef int64_t count, place = 0
    while place < size:
        # By count, the words of each count are peeled in turn; otherwise all at once.
        peel.level, count = INT64_MAX, peel.state.counts[peel.tier[place]]
        while place < size and (not peel.by_count or peel.state.counts[peel.tier[place]] == count):
            if peel.state.marks[peel.tier[place]]:
                enqueue(peel, peel.state.weights[peel.tier[place]], place)
            place += 1
        while next_level(peel):
            if not peel_level(peel):
                return


def peel(Balls balls, const uint32_t[::1] tier, const uint32_t[::1] starts,
         const uint32_t[::1] lists, *, tuple floor, bint by_count, int64_t min_count,
         int64_t clusters, int64_t most_clusters):
    """Remove balls round the tier's words while they rank at least at `floor`; return the centers.

    `floor` is a (weight, count, word), and `clusters` balls have been removed before.
    """
    cdef Peel job
    centers = np.empty(len(tier), np.uint32)
    cdef uint32_t[::1] center_view = centers
    cdef int i
    memset(&job, 0, sizeof(Peel))
    job.state, job.tier, job.starts, job.lists = balls.state, &tier[0], &starts[0], &lists[0]
    job.floor_weight, job.floor_count, job.floor_word = floor
    job.by_count, job.min_count, job.centers = by_count, min_count, &center_view[0]
    job.cluster, job.last_cluster = clusters, most_clusters
    with nogil:
        peel_tier(&job, tier.shape[0])
        for i in range(66):
            free(job.piles[i].items)
    if job.out_of_memory:
        raise MemoryError
    return centers[:job.cluster - clusters].copy()
