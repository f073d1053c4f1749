#!/bin/sh
#SBATCH --nodes=4 --ntasks-per-node=1 --cpus-per-task=16 --mem=64G --time=4:00:00
# Several nodes, through Dask. Submit it from a folder that all the nodes share.
# Dask runs any code for whoever reaches its ports: see docs/hpc.md before you use a shared network.
# Usage: sbatch slurm_dask.sh PROTEINS.fasta
set -eu
scratch=$(mktemp -d "$PWD/dask.XXXXXX")

dask scheduler --host "${SCHEDULER_HOST:-$(hostname)}" --port 0 --no-dashboard \
    --dashboard-address 127.0.0.1:0 --scheduler-file "$scratch/scheduler.json" &
scheduler=$!
trap 'kill -KILL ${workers:-} $scheduler; rm -rf "$scratch"' EXIT
until [ -s "$scratch/scheduler.json" ]; do kill -0 $scheduler; sleep 0.5; done

srun dask worker --scheduler-file "$scratch/scheduler.json" --no-nanny --no-dashboard \
    --dashboard-address 127.0.0.1:0 --nthreads "$SLURM_CPUS_PER_TASK" --memory-limit 0 &
workers=$!

rhonet dictionary "$1" --scheduler "$scratch/scheduler.json" --tmp-dir "$scratch" \
    -o dictionary.tsv.zst
