# Cleaning sequences, and the two ends of the FASTA parser: lines in, records out.
#
# A spelling is 256 bytes that say what each byte of a sequence becomes. It keeps A to Z.

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8

cpdef enum:  # in a spelling
    DROPPED_CHARACTER = 0
    INVALID_CHARACTER = 1  # kept as it is, and reported

cpdef enum:  # a sequence's flaws
    HOLDS_BREAK = 1
    HOLDS_INVALID = 2


cdef inline bint only_capitals(const uint8_t* text, int64_t size) noexcept nogil:
    cdef uint8_t highest = 0
    cdef int64_t i
    for i in range(size):
        highest = max(highest, <uint8_t>(text[i] - c"A"))
    return highest < 26


cdef inline uint8_t* respell(uint8_t* out, const uint8_t* text, int64_t size,
                             const uint8_t* spelling, const uint8_t** first_invalid) noexcept nogil:
    cdef int64_t i
    cdef uint8_t letter
    if only_capitals(text, size):
        memcpy(out, text, size)
        return out + size
    for i in range(size):
        letter = spelling[text[i]]
        out[0] = letter
        out += letter != DROPPED_CHARACTER
        if letter == INVALID_CHARACTER:
            (out - 1)[0] = text[i]
            if first_invalid[0] == NULL:
                first_invalid[0] = text + i
    return out


cdef const uint8_t* checked_spelling(bytes spelling) except NULL:
    if len(spelling) != 256:
        raise ValueError("a spelling has 256 bytes")
    return spelling


def respell_sequences(Strings cells not None, bytes spelling):
    """The cleaned sequences, and where in `cells.data` the first invalid byte is, or -1."""
    cdef const uint8_t* table = checked_spelling(spelling)
    cdef StringsView view = cells.view
    data = np.empty(len(cells.joined()) + PAD, np.uint8)
    offsets = np.zeros(view.count + 1, np.int64)
    cdef uint8_t[::1] target = data
    cdef int64_t[::1] ends = offsets
    cdef uint8_t* out = &target[0]
    cdef const uint8_t* invalid = NULL
    cdef int64_t i
    with nogil:
        for i in range(view.count):
            out = respell(out, string_at(&view, i), size_at(&view, i), table, &invalid)
            ends[i + 1] = out - &target[0]
    return Strings(data, offsets, bits=5), invalid - view.data if invalid else -1


def sequence_flaws(Strings sequences not None, bytes spelling):
    """Each cleaned sequence's flaws."""
    cdef const uint8_t* table = checked_spelling(spelling)
    cdef StringsView view = sequences.view
    flaws = np.zeros(view.count, np.uint8)
    cdef uint8_t[::1] flaws_of = flaws
    cdef const uint8_t* text
    cdef int64_t i, j
    with nogil:
        for i in range(view.count):
            text = string_at(&view, i)
            if only_capitals(text, size_at(&view, i)):
                continue
            for j in range(size_at(&view, i)):
                if table[text[j]] == INVALID_CHARACTER:
                    flaws_of[i] |= HOLDS_INVALID
                elif not c"A" <= text[j] <= c"Z":
                    flaws_of[i] |= HOLDS_BREAK
    return flaws


def trim_sequences(Strings sequences not None, emptied, bint drop_stops):
    """In place, empty the sequences marked in `emptied`, and drop trailing * and . if asked."""
    cdef uint8_t[::1] text = sequences.data
    cdef int64_t[::1] ends = sequences.offsets
    cdef const uint8_t[::1] is_emptied = emptied.view(np.uint8)
    if ends is None or len(is_emptied) != sequences.view.count:
        raise ValueError("the sequences need offsets, and a mark for each")
    cdef int64_t i, j, stop, start = ends[0], end
    with nogil:
        for i in range(is_emptied.shape[0]):
            end = ends[i + 1]
            stop = start if is_emptied[i] else end
            while drop_stops and stop > start and text[stop - 1] in b"*.":
                stop -= 1
            if ends[i] != start:
                for j in range(stop - start):
                    text[ends[i] + j] = text[start + j]
            ends[i + 1] = ends[i] + stop - start
            start = end


cdef inline void append_fasta_line(list lines, const uint8_t* start, const uint8_t* stop):
    lines.append(PyUnicode_DecodeUTF8(<const char*>start, stop - start, "surrogateescape"))


cdef inline void append_sequence_line(list lines, uint8_t* start, const uint8_t* stop):
    """start[-1] is a space, which keeps a sequence that now begins with > from being a header."""
    if stop > start:
        append_fasta_line(lines, start - (start[0] == c">"), stop)


def clean_fasta_lines(bytes block not None, bytes spelling):
    """Lines for the parser: headers cut to their first word, and sequences cleaned and unwrapped.

    Comments, blank lines and the quotes round a line are gone. Also returns where the first invalid
    byte of a sequence is, or -1.
    """
    cdef const uint8_t* table = checked_spelling(spelling)
    cdef list lines = [], memory = []
    cdef uint8_t* sequence = <uint8_t*>reserve(memory, len(block) + 2) + 1
    cdef uint8_t* out = sequence
    cdef const uint8_t* text = block
    cdef const uint8_t* end = text + len(block)
    cdef const uint8_t* following = text
    cdef const uint8_t* invalid = NULL
    cdef const uint8_t* start
    cdef const uint8_t* stop
    (sequence - 1)[0] = c" "
    while following < end:
        start = following
        stop = <const uint8_t*>memchr(start, c"\n", end - start)
        stop = stop if stop else end
        following = stop + 1
        while start < stop and start[0] in b" \t":
            start += 1
        if start[0] == c'"':
            while (stop - 1)[0] in b" \t":
                stop -= 1
            if stop - start > 1 and (stop - 1)[0] == c'"':
                start, stop = start + 1, stop - 1
        if start[0] == c">":
            append_sequence_line(lines, sequence, out)
            sequence[0], out = c">", sequence + 1
            start += 1
            while start < stop and start[0] <= c" ":
                start += 1
            while start < stop and start[0] > c" ":
                out[0] = start[0]
                out, start = out + 1, start + 1
            append_fasta_line(lines, sequence, out)
            out = sequence
        elif start[0] not in b"#;":
            out = respell(out, start, stop - start, table, &invalid)
    append_sequence_line(lines, sequence, out)
    return lines, invalid - text if invalid else -1


cdef Strings pack_texts(list texts, int bits):
    offsets = np.zeros(len(texts) + 1, np.int64)
    cdef int64_t[::1] ends = offsets
    cdef int64_t i
    cdef Py_ssize_t size
    cdef str joined = "".join(texts)
    cdef bint is_ascii = joined.isascii()
    for i in range(len(texts)):
        size = len(<str>texts[i]) if is_ascii else len(texts[i].encode("utf-8", "surrogateescape"))
        ends[i + 1] = ends[i] + size
    if not is_ascii:
        encoded = b"".join([text.encode("utf-8", "surrogateescape") for text in texts])
        return Strings.from_sizes(encoded, np.diff(offsets), bits)
    cdef const char* source = PyUnicode_AsUTF8AndSize(joined, &size)
    data = np.empty(size + PAD, np.uint8)
    cdef uint8_t[::1] target = data
    memcpy(&target[0], source, size)
    return Strings(data, offsets, bits=bits)


def pack_fasta_records(records, int64_t enough):
    """Draw (id, sequence) pairs until they hold `enough` characters; return both as Strings."""
    cdef list ids = [], sequences = []
    cdef str name, sequence
    for name, sequence in records:
        ids.append(name)
        sequences.append(sequence)
        enough -= len(name) + len(sequence) + 64
        if enough <= 0:
            break
    return pack_texts(ids, 8), pack_texts(sequences, 5)
