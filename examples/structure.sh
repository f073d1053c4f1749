#!/bin/sh
# A baseline for secondary structure. The labels are FASTA too, with the sequences' ids and lengths.
# Usage: structure.sh TRAIN.fasta TRAIN_LABELS.fasta NEW.fasta
set -eu

rhonet dictionary "$1" --labels "$2" -o structure.tsv.gz
rhonet predict structure.tsv.gz "$3" -o predicted.fasta
head -n 2 predicted.fasta
