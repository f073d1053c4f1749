# The segment index for long words.
#
# The longer word of a pair is cut into segments of one size. Each edit spoils at most one, so the
# other word holds the rest, near their own positions. Both sides come sorted by length.

cdef enum:
    POSITION_BITS = 20

cdef struct Posting:
    uint32_t rank  # of the word, among those that were cut
    uint32_t mark  # more bits of the segment's hash, above its position


cdef inline uint64_t hash_segment(const StringsView* words, const uint8_t* word, int64_t position,
                                  int size, bint anchored) noexcept nogil:
    cdef const uint8_t* letters = word + (position << words.width_shift)
    cdef uint64_t hashed = position * GOLDEN if anchored else 0
    cdef int left = size << words.width_shift
    while left > 8:
        hashed, letters, left = mix(hashed, load8(letters)), letters + 8, left - 8
    return mix(hashed, load8(letters) & low_bits(8 * left))


def index_segments(Strings words, const uint32_t[::1] ids, int size, bint anchored):
    """A hash table of the words' segments: each slot's start, and the postings by slot and rank.

    `anchored` segments match only at their own position.
    """
    cdef StringsView view = words.view
    cdef int64_t total = (words.lengths()[ids] // size).sum(), rank, position, i = 0
    cdef int bits = max(bit_length(total), 1)
    hash_array, table = np.empty(total + AHEAD, np.uint64), np.zeros((1 << bits) + 2, np.uint32)
    posting_array = np.empty((total, 2), np.uint32)
    cdef uint64_t[::1] hashes = hash_array
    cdef uint32_t[::1] slots = table
    cdef uint32_t[:, ::1] postings = posting_array
    cdef uint32_t* place
    with nogil:
        for rank in range(ids.shape[0]):
            for position in range(length_at(&view, ids[rank]) // size):
                hashes[i] = hash_segment(&view, string_at(&view, ids[rank]), position * size, size,
                                         anchored)
                i += 1
        for i in range(total):
            prefetch(&slots[hashes[i + AHEAD] >> (64 - bits)])
            slots[(hashes[i] >> (64 - bits)) + 2] += 1
        for i in range(1, slots.shape[0]):
            slots[i] += slots[i - 1]
        i = 0
        for rank in range(ids.shape[0]):
            for position in range(length_at(&view, ids[rank]) // size):
                prefetch(&slots[hashes[i + AHEAD] >> (64 - bits)])
                place = &slots[(hashes[i] >> (64 - bits)) + 1]
                postings[place[0], 0] = rank
                postings[place[0], 1] = tag_of(hashes[i], bits) | position * size
                place[0] += 1
                i += 1
    return table[:(1 << bits) + 1], posting_array


cdef inline uint32_t tag_of(uint64_t hashed, int slot_bits) noexcept nogil:
    return hashed << slot_bits >> (32 + POSITION_BITS) << POSITION_BITS


cdef struct Probe:
    const uint32_t* slots
    const Posting* postings
    int slot_bits
    int size
    bint anchored
    const int32_t* lengths  # by rank
    const int32_t* most  # by rank: edits allowed
    uint32_t* hits  # by rank
    uint32_t* touched
    uint64_t* hashes


cdef int64_t count_hits(Probe probe, const StringsView* words, uint32_t word, uint32_t first,
                        uint32_t last) noexcept nogil:
    """Count the word's segments from the ranks first to last, and list the ranks that have any."""
    cdef int32_t length = length_at(words, word), step = probe.size if probe.anchored else 1
    cdef int32_t i, shift, gap
    cdef int32_t count = (length - probe.size) // step + 1 if length >= probe.size else 0
    cdef int down = 64 - probe.slot_bits
    cdef uint32_t low, high, middle, stop, tag, rank
    cdef int64_t touched = 0
    cdef const uint8_t* letters = string_at(words, word)
    for i in range(count):
        probe.hashes[i] = hash_segment(words, letters, i * step, probe.size, probe.anchored)
        prefetch(&probe.slots[probe.hashes[i] >> down])
    for i in range(count):
        prefetch(&probe.postings[probe.slots[probe.hashes[min(i + AHEAD, count - 1)] >> down]])
        low, stop = probe.slots[probe.hashes[i] >> down], probe.slots[(probe.hashes[i] >> down) + 1]
        high, tag = stop, tag_of(probe.hashes[i], probe.slot_bits)
        while high - low > 4:
            middle = low + (high - low) // 2
            if probe.postings[middle].rank < first:
                low = middle + 1
            else:
                high = middle
        while low < stop and probe.postings[low].rank < last:
            rank = probe.postings[low].rank
            if rank >= first and not (probe.postings[low].mark ^ tag) >> POSITION_BITS:
                shift = <int32_t>(probe.postings[low].mark ^ tag) - i * step
                gap = probe.lengths[rank] - length - shift
                if max(shift, -shift) + max(gap, -gap) <= probe.most[rank]:
                    probe.touched[touched] = rank
                    touched += probe.hits[rank] == 0
                    probe.hits[rank] += 1
            low += 1
    return touched


def probe_segments(Ruler ruler, Strings cut, const uint32_t[::1] cut_ids,
                   const int32_t[::1] lengths, const int32_t[::1] most, const uint32_t[::1] slots,
                   const uint32_t[:, ::1] postings, Strings queries, const uint32_t[::1] query_ids,
                   const int64_t[::1] firsts, const int64_t[::1] lasts, sink, *, int size,
                   bint anchored):
    """Find each query's neighbors among the cut words of ranks firsts[i] up to lasts[i].

    Returns how many pairs shared enough segments to be measured.
    """
    cdef Verifier verifier = Verifier(ruler, cut, queries, sink)
    cdef Queue* queue = &verifier.queue
    cdef Probe probe
    cdef int64_t i, j, length, batch_length = 0, lowest = np.min(firsts)
    cdef int64_t span = max(np.max(lasts) - lowest, 0)
    cdef uint32_t rank
    cdef uint32_t[::1] hits = np.zeros(len(cut_ids) + 1, np.uint32)
    probe.slots, probe.postings = &slots[0], <const Posting*>&postings[0, 0]
    probe.slot_bits, probe.size, probe.anchored = bit_length(len(slots) - 1) - 1, size, anchored
    probe.lengths, probe.most, probe.hits = &lengths[0], &most[0], &hits[0]
    probe.touched = <uint32_t*>reserve(verifier.memory, 4 * (span + 1))
    probe.hashes = <uint64_t*>reserve(verifier.memory, 8 * queries.length_range()[1])
    with nogil:
        for i in range(query_ids.shape[0]):
            length = length_at(&queries.view, query_ids[i])
            if length > batch_length + batch_length // 8:  # a batch's longest word sets its cost
                verify_candidates(queue, True)
                batch_length = length
            if queue.stopped or firsts[i] >= lasts[i]:
                continue
            for j in range(count_hits(probe, &queries.view, query_ids[i], firsts[i], lasts[i])):
                rank = probe.touched[j]
                if <int64_t>probe.hits[rank] + most[rank] >= lengths[rank] // size:
                    add_candidate(queue, cut_ids[rank], query_ids[i])
                probe.hits[rank] = 0
    return verifier.finish()
