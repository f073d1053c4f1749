#!/bin/sh
# Recurring motifs of some proteins, with pictures. Usage: motifs.sh [PROTEINS.fasta]
set -eu
proteins=${1:-$(dirname "$0")/proteins.fasta}

rhonet cluster "$proteins" -o words.tsv --dictionary motifs.tsv --max-evalue 0.01 \
    --occurrences sites.tsv
rhonet plot frequencies motifs.tsv -o frequencies.png
rhonet plot logos words.tsv -o logos.png

# Motifs that ten or more proteins share.
awk -F '\t' 'NR == 1 || $7 >= 10' motifs.tsv | cut -f 1-3,7,10 | head
