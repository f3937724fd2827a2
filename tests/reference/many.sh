#!/usr/bin/env bash
# Checks the tables of seeds FIRST up to LAST against the reference, in batches that rustc can hold.
set -euo pipefail
usage='usage: many.sh [--rules | --cut] [--lean] FIRST LAST'
profile=(fsm-tests.debug=false fsm-reference.opt-level=2)
export CARGO_INCREMENTAL=0 FSM_LEAN=0 FSM_CUT=0 FSM_RULES=0
target=agreement
if [[ ${1-} == --rules ]]; then
    shift
    FSM_RULES=1 target=proofs
fi
if [[ ${1-} == --cut ]]; then
    shift
    FSM_CUT=1
fi
if [[ ${1-} == --lean ]]; then
    shift
    FSM_LEAN=1
    # This takes minutes to build, which only a long run wins back.
    profile+=(fsm-compiler.opt-level=1)
fi
first=${1:?$usage} last=${2:?$usage} batch=100
cd "$(dirname "$0")/.."

FSM_TALLY=$(mktemp)
export FSM_TALLY
trap 'rm "$FSM_TALLY"' EXIT
failed=()
for ((seed = first; seed < last; seed += batch)); do
    echo "From seed $seed"
    FSM_FIRST_SEED=$seed FSM_TABLES=$((last - seed < batch ? last - seed : batch)) \
        cargo test --quiet --workspace --test "$target" "${profile[@]/#/--config=profile.dev.package.}" ||
        failed+=("$seed")
done

printf '%10s %7s\n' times tables
awk -F '\t' '{ times[$2] += $1; tables[$2] += $1 > 0 }
    END { for (what in times) printf "%10d %7d  %s\n", times[what], tables[what], what }' "$FSM_TALLY" | sort -k 3
if ((${#failed[@]})); then
    echo "The batches from these seeds failed: ${failed[*]}"
    exit 1
fi
