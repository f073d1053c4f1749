"""One module for each command: parse options, call, write."""
