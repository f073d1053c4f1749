# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, auto_pickle=False
"""rhonet's compiled stages.

Each function works on a range of its arrays and releases the GIL. Python owns threads, progress
and errors. The parts share one namespace, and each may use those above it.
"""

from libc.math cimport INFINITY, NAN, exp, fabs, floor, isnan, lgamma, log, log2, log10, pow
from libc.stdint cimport (
    int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, UINT32_MAX,
)
from libc.stdio cimport snprintf
from libc.string cimport memchr, memcmp, memcpy, memset

import numpy as np

include "core/platform.pxi"
include "core/strings.pxi"
include "core/format.pxi"
include "core/reading/all.pxi"

include "core/kmedians/all.pxi"
