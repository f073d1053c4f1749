# The distance kernels. Each fills `scores` for the pairs in a Comparison's lanes.

cdef enum Kernel:
    EDITS
    MISMATCHES
    SUBSEQUENCE  # this and the next two score len x + len y - 2 * (the letters in common)
    MULTISET
    SUBSTRING
    WARPING
    COLUMN_TABLES

KERNELS = ("edits", "mismatches", "subsequence", "multiset", "substring", "warping", "tables")

cdef enum Scale:
    UNSCALED
    BY_LONGER
    BY_UNION

SCALES = ("none", "longer", "union")

cdef struct Measure:
    Kernel kernel
    Scale scale
    double radius  # a distance above this may come out too high
    # COLUMN_TABLES: letters x and y in a column add shares[places[column][y][0] +
    # places[column][x][1] + (x == y)] to a numerator and a denominator.
    const int32_t* places
    const double* shares
    int64_t letter_count

cdef struct Comparison:
    Measure measure
    Batch* patterns
    Batch* texts  # one for each pattern, or one for all
    void* state
    bint scores_suffice
    int32_t[LANES] scores
    double[LANES] distances


cdef inline int64_t most_edits(const Measure* measure, int64_t one, int64_t other) noexcept nogil:
    """The highest score at which words of these lengths are within the radius."""
    cdef double radius = measure.radius
    if measure.scale == BY_LONGER:
        radius *= max(one, other)
    elif measure.scale == BY_UNION:
        radius = radius * (one + other) / (2 - radius) if radius < 1 else INFINITY
    return <int64_t>radius if radius < one + other else one + other


cdef inline void step_edits(lane_t* state, const lane_t* equal, lane_t* carries,
                            int lanes) noexcept nogil:
    """A column of Myers' algorithm. The state is where the column rises, then where it falls."""
    cdef lane_t rises, falls, same, down, across, gains, losses, gain_in = 1, loss_in = 0
    cdef int lane
    for lane in range(lanes):
        rises, falls = state[lane], state[LANES + lane]
        if lane_t is uint32_t:
            gain_in, loss_in = carries[lane] ^ 1, carries[LANES + lane]
        down, same = equal[lane] | falls, equal[lane] | loss_in
        across = (<lane_t>((same & rises) + rises) ^ rises) | same
        gains, losses = falls | flipped(<lane_t>(across | rises)), rises & across
        if lane_t is uint32_t:
            carries[lane], carries[LANES + lane] = (gains >> 31) ^ 1, losses >> 31
        gains, losses = <lane_t>(gains + gains) | gain_in, <lane_t>(losses + losses) | loss_in
        state[lane], state[LANES + lane] = losses | flipped(<lane_t>(down | gains)), gains & down


cdef inline void step_subsequence(lane_t* unmatched, const lane_t* equal, lane_t* carries,
                                  int lanes) noexcept nogil:
    """A column of Hyyro's bit-parallel longest common subsequence."""
    cdef lane_t before, hits, total
    cdef int lane
    for lane in range(lanes):
        before = unmatched[lane]
        hits = before & equal[lane]
        total = before + hits
        if lane_t is uint32_t:
            total += carries[lane]
            carries[lane] = (hits | (before & ~total)) >> 31
        unmatched[lane] = total | (before ^ hits)


cdef inline void step_multiset(lane_t* unmatched, const lane_t* equal, lane_t* served,
                               int lanes) noexcept nogil:
    """The text's letter takes the first equal letter that is still free."""
    cdef lane_t open_places
    cdef int lane
    for lane in range(lanes):
        open_places = unmatched[lane] & equal[lane]
        if lane_t is uint32_t:
            open_places &= ~served[lane]
            served[lane] |= all_if(served, open_places != 0)
        unmatched[lane] ^= open_places & <lane_t>-open_places


cdef inline int text_length(const Batch* texts, int lane) noexcept nogil:
    return texts.lengths[lane if texts.count > 1 else 0]


cdef inline void align_bits(Comparison* job, lane_t* states) noexcept nogil:
    """The bit-parallel kernels: walk the text, and update each block of the pattern in the band.

    A block outside the band keeps its state, which can only raise a score that is already too high.
    """
    cdef Batch* patterns = job.patterns
    cdef const Batch* texts = job.texts
    cdef Kernel kernel = job.measure.kernel
    cdef lane_t[LANES] flags
    cdef const lane_t* equal
    cdef lane_t[2 * LANES] carries, saved
    cdef lane_t* state
    cdef lane_t ended
    cdef int lane, column, block, first = 0, lanes = whole_vectors(states, patterns.count)
    cdef int blocks = max(patterns.longest - 1, 0) // BLOCK + 1, last = blocks
    cdef int most = patterns.longest + texts.longest, above = -most, below = most, gap
    if blocks > 1 and kernel != MULTISET:
        above, below, most = most, -most, most_edits(&job.measure, patterns.longest, texts.longest)
        for lane in range(patterns.count):
            gap = patterns.lengths[lane] - text_length(texts, lane)
            above, below = min(above, (gap - most) >> 1), max(below, (gap + most) >> 1)
    for block in range(blocks):
        state = states + block * 2 * LANES
        for lane in range(lanes):
            state[lane], state[LANES + lane] = -1, 0
    for column in range(texts.longest):
        if lane_t is uint32_t:
            first = max(column + above, 0) // BLOCK
            last = min(max(column + below, 0) // BLOCK + 1, blocks)
            for lane in range(lanes):
                carries[lane] = carries[LANES + lane] = 0
        for block in range(first, last):
            state = states + block * 2 * LANES
            if column >= texts.shortest:
                for lane in range(lanes):
                    saved[lane], saved[LANES + lane] = state[lane], state[LANES + lane]
            equal = match_letter(flags, patterns, block, texts, column, lanes)
            if kernel == EDITS:
                step_edits(state, equal, carries, lanes)
            elif kernel == SUBSEQUENCE:
                step_subsequence(state, equal, carries, lanes)
            else:
                step_multiset(state, equal, carries, lanes)
            if column >= texts.shortest:
                for lane in range(lanes):
                    ended = all_if(states, column >= texts.lengths[lane])
                    state[lane] ^= (state[lane] ^ saved[lane]) & ended
                    state[LANES + lane] ^= (state[LANES + lane] ^ saved[LANES + lane]) & ended
    if texts.count == 1:
        for lane in range(lanes):
            job.scores[lane] = texts.longest
    else:
        memcpy(job.scores, texts.lengths, lanes * sizeof(int32_t))
    for block in range(blocks):
        add_scores(job, states + block * 2 * LANES, block, lanes)


cdef inline void add_scores(Comparison* job, const lane_t* state, int block,
                            int lanes) noexcept nogil:
    """From the text's length, each row of the last column goes up, down or neither."""
    cdef const lane_t* valid = block_of(job.patterns, <lane_t*>state, block)
    cdef lane_t ups, downs
    cdef int32_t first = -(block == 0)
    cdef int lane
    valid += job.patterns.plane_count * LANES
    if job.measure.kernel == EDITS:
        for lane in range(lanes):
            ups, downs = state[lane] & valid[lane], state[LANES + lane] & valid[lane]
            job.scores[lane] += <int16_t>(ones_in(ups) - ones_in(downs))
    else:
        for lane in range(lanes):
            ups = ones_in(<lane_t>(state[lane] & valid[lane]))
            job.scores[lane] += 2 * ups - (job.patterns.lengths[lane] & first)


cdef inline void count_mismatches(Comparison* job, lane_t* kind) noexcept nogil:
    cdef lane_t[LANES] differing
    cdef const lane_t* valid
    cdef int lane, block, lanes = whole_vectors(kind, job.patterns.count)
    for lane in range(lanes):
        job.scores[lane] = 0
    for block in range((min(job.patterns.longest, job.texts.longest) + BLOCK - 1) // BLOCK):
        mismatch_diagonal(differing, job.patterns, block, job.texts, 0, lanes)
        valid = block_of(job.patterns, kind, block) + job.patterns.plane_count * LANES
        for lane in range(lanes):
            job.scores[lane] += ones_in(<lane_t>(differing[lane] & valid[lane]))


cdef inline lane_t least(lane_t one, lane_t other) noexcept nogil:
    return one if one < other else other


cdef inline void align_cells(Comparison* job, lane_t* cells) noexcept nogil:
    """The kernels that fill their table cell by cell, keeping two columns: cells[2][row][lane]."""
    cdef Batch* patterns = job.patterns
    cdef const Batch* texts = job.texts
    cdef bint warping = job.measure.kernel == WARPING
    cdef lane_t[LANES] flags, best
    cdef const lane_t* equal = NULL
    cdef lane_t* new
    cdef lane_t* old
    cdef const lane_t* valid = NULL
    cdef lane_t bit, cell, diagonal, left, up, border = <lane_t>-1 >> 2 if warping else 0
    cdef int lane, column, row, lanes = whole_vectors(cells, patterns.count)
    cdef int64_t half = (patterns.longest + 1) * LANES
    for row in range(2 * patterns.longest + 2):
        for lane in range(lanes):
            cells[row * LANES + lane] = border
    for lane in range(lanes):
        best[lane] = cells[half + lane] = 0
    for column in range(texts.longest):
        new, old = cells + (column & 1) * half, cells + (~column & 1) * half
        for lane in range(lanes):
            new[lane] = border
        for row in range(patterns.longest):
            if row % BLOCK == 0:
                equal = match_letter(flags, patterns, row // BLOCK, texts, column, lanes)
                valid = block_of(patterns, cells, row // BLOCK) + patterns.plane_count * LANES
            bit = 1u << (row % BLOCK)
            if warping:
                for lane in range(lanes):
                    diagonal, left, up = old[lane], old[LANES + lane], new[lane]
                    cell = least(diagonal, left)
                    cell = least(cell, up)
                    new[LANES + lane] = <lane_t>(cell + 1) - (<lane_t>(equal[lane] & bit) != 0)
            else:
                for lane in range(lanes):
                    cell = <lane_t>(old[lane] + 1) & all_if(cells, <lane_t>(equal[lane] & valid[lane] & bit) != 0)
                    new[LANES + lane], best[lane] = cell, max(best[lane], cell)
            new, old = new + LANES, old + LANES
        if column + 1 >= texts.shortest:
            for lane in range(patterns.count):
                if column + 1 == text_length(texts, lane):
                    row = patterns.lengths[lane]
                    job.scores[lane] = (cells[(column & 1) * half + row * LANES + lane] if warping
                                        else row + column + 1 - 2 * best[lane])


cdef inline const double* column_share(const Measure* measure, int64_t column, uint32_t x,
                                       uint32_t y) noexcept nogil:
    cdef const int32_t* places = measure.places + 2 * column * measure.letter_count
    return measure.shares + 2 * <int64_t>(places[2 * <size_t>y] + places[2 * <size_t>x + 1] + (x == y))


cdef inline void look_up_columns(Comparison* job) noexcept nogil:
    """1 - numerator / denominator, each summed over the columns; 0 for equal words."""
    cdef StringsView words = job.patterns.words[0]
    cdef const uint8_t* patterns[LANES]
    cdef const uint8_t* texts[LANES]
    cdef const double* share
    cdef double[32][2] by_letter
    cdef double[LANES][2] sums
    cdef uint32_t x, y, mask = low_bits(words.bits)
    cdef int lane, column, count = job.patterns.count, size = size_at(&words, 0)
    cdef bint shared = job.texts.count == 1
    for lane in range(count):
        patterns[lane] = string_at(&words, job.patterns.ids[lane])
        texts[lane] = string_at(job.texts.words, job.texts.ids[0 if shared else lane])
        sums[lane][0] = sums[lane][1] = 0
    for column in range(job.patterns.longest):
        if shared and words.bits == 5:
            for x in range(32):
                memcpy(by_letter[x], column_share(&job.measure, column, x, texts[0][column] & 31), 16)
            for lane in range(count):
                x = patterns[lane][column] & 31
                sums[lane][0] += by_letter[x][0]
                sums[lane][1] += by_letter[x][1]
        else:
            for lane in range(count):
                x, y = letter_at(&words, patterns[lane], column), letter_at(&words, texts[lane], column)
                share = column_share(&job.measure, column, x & mask, y & mask)
                sums[lane][0] += share[0]
                sums[lane][1] += share[1]
    for lane in range(count):  # to 12 places, so that the order of a sum does not break a tie
        job.distances[lane] = rint((1 - sums[lane][0] / sums[lane][1]) * 1e12) / 1e12 + 0.0
    for lane in range(count):
        if not sums[lane][1] or (not (load8(patterns[lane]) ^ load8(texts[lane])) & low_bits(8 * size)
                                 and not memcmp(patterns[lane], texts[lane], size)):
            job.distances[lane] = 0


cdef inline void scale_scores(Comparison* job) noexcept nogil:
    cdef const Batch* patterns = job.patterns
    cdef const Batch* texts = job.texts
    cdef int32_t[LANES] others
    cdef int lane, lanes = (patterns.count + 15) & -16
    if job.measure.scale == UNSCALED:
        for lane in range(lanes):
            job.distances[lane] = job.scores[lane]
    else:
        for lane in range(lanes):
            others[lane] = texts.lengths[0]
        if texts.shortest < texts.longest:
            memcpy(others, texts.lengths, lanes * sizeof(int32_t))
        if job.measure.scale == BY_LONGER:
            for lane in range(lanes):
                job.distances[lane] = <double>job.scores[lane] / max(patterns.lengths[lane], others[lane])
        else:
            for lane in range(lanes):
                job.distances[lane] = 2.0 * job.scores[lane] / (
                    <double>patterns.lengths[lane] + others[lane] + job.scores[lane])
    if job.measure.kernel == MISMATCHES and (min(patterns.shortest, texts.shortest)
                                             < max(patterns.longest, texts.longest)):
        for lane in range(patterns.count):
            if patterns.lengths[lane] != text_length(texts, lane):
                job.distances[lane] = INFINITY


cdef inline void score_lanes(Comparison* job, lane_t* state) noexcept nogil:
    if job.measure.kernel == MISMATCHES:
        count_mismatches(job, state)
    elif job.measure.kernel == SUBSTRING or job.measure.kernel == WARPING:
        align_cells(job, state)
    else:
        align_bits(job, state)


cdef extern from * nogil:
    "PER_INSTRUCTION_SET(compare)"
    void run_compare "compare_dispatch"(void* comparison)


cdef inline void compare "compare"(void* comparison, int instructions) noexcept nogil:
    cdef Comparison* job = <Comparison*>comparison
    if job.measure.kernel == COLUMN_TABLES:
        look_up_columns(job)
        return
    if job.patterns.narrow:
        score_lanes(job, <uint16_t*>job.state)
    else:
        score_lanes(job, <uint32_t*>job.state)
    if not job.scores_suffice:
        scale_scores(job)
