#!/usr/bin/env bash
# Runs gpuvet once on each node of a Slurm job, and then reports on the fleet. gpuvet must be on PATH
# on every node, and FOLDER shared by all. The results go to FOLDER/JOB-ID.
#   sbatch --nodes N [--gpus-per-node G] fleet.sbatch FOLDER [FLAG OF gpuvet run...]
#SBATCH --job-name=gpuvet
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --no-requeue
#SBATCH --time=4:00:00
set -euo pipefail

# A folder for each job, so that an old result cannot stand in for a node that sent nothing.
folder=${1:?usage: sbatch fleet.sbatch FOLDER [FLAG...]}/${SLURM_JOB_ID:?submit this with sbatch}
shift
mkdir -p "$folder"
scontrol show hostnames "$SLURM_JOB_NODELIST" >"$folder/expected.txt"

# A step is not given the GPUs that only --exclusive granted, so it must ask for them by number.
gres=()
if ! grep -qE '^ *TresPer[A-Za-z]*=.*gpu' <<<"$(scontrol show job "$SLURM_JOB_ID")"; then
  # A node's resources read like gpu:a100:4(S:0-1),gpu:v100:2,shard:8.
  mapfile -t counts < <(sinfo --all --Node --noheader --nodes="$SLURM_JOB_NODELIST" --format=%G |
    sed 's/([^)]*)//g' | awk -v FS=, '{
      gpus = 0
      for (i = 1; i <= NF; i++) if ($i ~ /^gpu:/) { sub(/.*:/, "", $i); gpus += $i }
      print gpus
    }' | sort -nu)
  if ((${#counts[@]} > 1)); then
    echo "these nodes have ${counts[*]} GPUs: submit a job for each kind, with --gpus-per-node" |
      tee "$folder/fleet.txt" >&2
    exit 2
  fi
  ((counts[0] == 0)) || gres=("--gres=gpu:${counts[0]}")
fi

# One node's failure, or its death, must not end the others' runs. The report tells of both.
# shellcheck disable=SC2016
srun "${gres[@]}" --ntasks-per-node=1 --cpu-bind=none --no-kill --kill-on-bad-exit=0 --wait=0 bash -c '
  export GPUVET_NODE=$SLURMD_NODENAME
  exec gpuvet run --out "$0/$GPUVET_NODE" "$@" &>"$0/$GPUVET_NODE.log"' "$folder" "$@" || true

gpuvet fleet "$folder" | tee "$folder/fleet.txt"
