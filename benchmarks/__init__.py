"""Benchmarks beside the peers. Each suite is a module with a main(): see __main__.py."""
