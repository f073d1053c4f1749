"""The rhonet command. Imports point one way: commands → algorithms and files → rhonet_core."""
