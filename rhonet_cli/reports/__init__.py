"""A result as its outputs: these modules ask the algorithms for columns, and have them written."""
