# Pearson k-medians.

include "profiles.pxi"
include "screen.pxi"
include "pruning.pxi"
include "assign.pxi"
include "search.pxi"
include "means.pxi"
include "medians.pxi"
