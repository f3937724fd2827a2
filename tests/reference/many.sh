#!/usr/bin/env bash
# Checks the tables of seeds FIRST up to LAST against the reference, in batches that rustc can hold.
set -euo pipefail
first=${1:?usage: many.sh FIRST LAST} last=${2:?usage: many.sh FIRST LAST} batch=100
cd "$(dirname "$0")/.."
export CARGO_INCREMENTAL=0
for ((seed = first; seed < last; seed += batch)); do
    echo "From seed $seed"
    FSM_FIRST_SEED=$seed FSM_TABLES=$((last - seed < batch ? last - seed : batch)) \
        cargo test --quiet --workspace --test agreement --config profile.dev.package.fsm-tests.debug=false
done
