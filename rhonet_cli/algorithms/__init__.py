"""The algorithms, as functions of arrays. Nothing here knows of click or of file formats."""
