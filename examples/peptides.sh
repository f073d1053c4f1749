#!/bin/sh
# Families of peptides round their most abundant member, and new peptides placed in them.
# Usage: peptides.sh [TABLE], with the columns `peptide` and `count`
set -eu
table=${1:-$(dirname "$0")/peptides.tsv}

rhonet cluster "$table" --column peptide --count-column count -r 2 \
    -o families.tsv --dictionary centers.tsv

# The first three peptides, each less its first letter, stand in for new ones.
sed -n '2,4s/^.//p' "$table" | cut -f 1 | rhonet assign centers.tsv - --nearest
