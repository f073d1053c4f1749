# The compiled half of the readers.
