# Pearson k-medians.
