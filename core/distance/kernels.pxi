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
    # COLUMN_TABLES: letters x and y in a column add shares[places[column][x][0] +
    # places[column][y][1] + (x == y)] to a numerator and a denominator.
    const int32_t* places
    const double* shares
    int64_t letter_count

cdef struct Comparison:
    Measure measure
    Batch* patterns
    Batch* texts  # one for each pattern, or one for all
    void* state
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
        gains, losses = falls | ~(across | rises), rises & across
        if lane_t is uint32_t:
            carries[lane], carries[LANES + lane] = (gains >> 31) ^ 1, losses >> 31
        gains, losses = <lane_t>(gains + gains) | gain_in, <lane_t>(losses + losses) | loss_in
        state[lane], state[LANES + lane] = losses | ~(down | gains), gains & down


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
    cdef const Batch* patterns = job.patterns
    cdef const Batch* texts = job.texts
    cdef Kernel kernel = job.measure.kernel
    cdef lane_t[LANES] equal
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
            match_letter(equal, patterns, block, texts, column, lanes)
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
    start_scores(job, lanes)
    for block in range(blocks):
        add_scores(job, states + block * 2 * LANES, block, lanes)


cdef inline void start_scores(Comparison* job, int lanes) noexcept nogil:
    cdef int lane, length = job.texts.lengths[0]
    cdef int32_t pattern_share = 0 if job.measure.kernel == EDITS else -1
    if job.texts.count == 1:
        for lane in range(lanes):
            job.scores[lane] = length - (job.patterns.lengths[lane] & pattern_share)
    else:
        for lane in range(lanes):
            job.scores[lane] = job.texts.lengths[lane] - (job.patterns.lengths[lane] & pattern_share)


cdef inline void add_scores(Comparison* job, const lane_t* state, int block,
                            int lanes) noexcept nogil:
    cdef const lane_t* valid = block_of(job.patterns, <lane_t*>state, block)
    cdef int lane
    valid += job.patterns.plane_count * LANES
    if job.measure.kernel == EDITS:
        for lane in range(lanes):
            job.scores[lane] += <int16_t>(ones_in(<lane_t>(state[lane] & valid[lane]))
                                          - ones_in(<lane_t>(state[LANES + lane] & valid[lane])))
    else:
        for lane in range(lanes):
            job.scores[lane] += 2 * ones_in(<lane_t>(state[lane] & valid[lane]))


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


cdef inline void align_cells(Comparison* job, lane_t* cells) noexcept nogil:
    """The kernels that fill their table cell by cell, keeping two columns: cells[row][2][lane]."""
    cdef const Batch* patterns = job.patterns
    cdef const Batch* texts = job.texts
    cdef bint warping = job.measure.kernel == WARPING
    cdef lane_t[LANES] equal, best
    cdef lane_t* new
    cdef lane_t* old
    cdef const lane_t* valid
    cdef lane_t bit, cell, border = <lane_t>-1 >> 2 if warping else 0
    cdef int lane, column, row, lanes = whole_vectors(cells, patterns.count)
    for row in range(2 * patterns.longest + 2):
        for lane in range(lanes):
            cells[row * LANES + lane] = border
    for lane in range(lanes):
        best[lane] = cells[LANES + lane] = 0
    for column in range(texts.longest):
        new, old = cells + (column & 1) * LANES, cells + (~column & 1) * LANES
        for lane in range(lanes):
            new[lane] = border
        for row in range(patterns.longest):
            if row % BLOCK == 0:
                match_letter(equal, patterns, row // BLOCK, texts, column, lanes)
                valid = block_of(patterns, cells, row // BLOCK) + patterns.plane_count * LANES
                for lane in range(lanes):
                    equal[lane] &= valid[lane]
            bit = 1u << (row % BLOCK)
            if warping:
                for lane in range(lanes):
                    cell = min(min(old[lane], old[2 * LANES + lane]), new[lane])
                    new[2 * LANES + lane] = cell - all_if(cells, not equal[lane] & bit)
            else:
                for lane in range(lanes):
                    cell = <lane_t>(old[lane] + 1) & ~all_if(cells, not equal[lane] & bit)
                    new[2 * LANES + lane], best[lane] = cell, max(best[lane], cell)
            new, old = new + 2 * LANES, old + 2 * LANES
        if column + 1 >= texts.shortest:
            for lane in range(patterns.count):
                if column + 1 == text_length(texts, lane):
                    row = patterns.lengths[lane]
                    job.scores[lane] = (cells[(2 * row + (column & 1)) * LANES + lane] if warping
                                        else row + column + 1 - 2 * best[lane])


cdef inline void look_up_columns(Comparison* job) noexcept nogil:
    """1 - numerator / denominator, each summed over the columns; 0 for equal words."""
    cdef StringsView patterns = job.patterns.words[0], texts = job.texts.words[0]
    cdef const uint8_t* pattern
    cdef const uint8_t* text
    cdef const int32_t* places
    cdef const double* share
    cdef double numerator, denominator
    cdef uint32_t x, y, differing, mask = low_bits(patterns.bits)
    cdef int lane, column
    for lane in range(job.patterns.count):
        pattern = string_at(&patterns, job.patterns.ids[lane])
        text = string_at(&texts, job.texts.ids[lane if job.texts.count > 1 else 0])
        places, numerator, denominator, differing = job.measure.places, 0, 0, 0
        for column in range(job.patterns.longest):
            x, y = letter_at(&patterns, pattern, column) & mask, letter_at(&patterns, text, column) & mask
            share = job.measure.shares + 2 * <int64_t>(places[2 * x] + places[2 * y + 1] + (x == y))
            numerator += share[0]
            denominator += share[1]
            differing |= x ^ y
            places += 2 * job.measure.letter_count
        # Rounded, so that the order of a sum does not break a tie.
        numerator = 1 - numerator / denominator if differing and denominator else 0
        job.distances[lane] = <int64_t>(numerator * 1e12 + 0.5) / 1e12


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
    scale_scores(job)
