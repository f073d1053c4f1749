"""Pictures of results. Their libraries are the extra `plot`, and are imported late."""
