#!/bin/sh
# Plays a tournament as a Slurm job array, one shard a task. Everything after the script's name goes to Rebattle:
#
#   sbatch --array=1-8 --cpus-per-task=4 tournament.sbatch tournament.txt --seed 1 -o results
#
# The array must be 1-N. To finish what was interrupted, submit the same line again.
#SBATCH --job-name=rebattle
#SBATCH --output=rebattle-%A-%a.out

exec rebattle tournament "$@" \
    --shard "${SLURM_ARRAY_TASK_ID:?submit this with --array=1-N}/$SLURM_ARRAY_TASK_MAX" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}"
