#!/bin/sh
#SBATCH --cpus-per-task=8 --mem=16G --time=1:00:00
# One node. rhonet takes its threads and its memory cap from the allocation.
# Usage: sbatch slurm.sh PROTEINS.fasta
set -eu

exec rhonet dictionary "$1" -o dictionary.tsv.zst
