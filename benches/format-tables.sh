#!/usr/bin/env bash
# Times `cargo fsm fmt` against `cargo fmt` on 200 heroes in ten packages. Each hero has other Rust in its rows.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cargo build --quiet --release --manifest-path "$root/Cargo.toml" -p cargo-fsm --target-dir "$root/target"
PATH=$root/target/release:$PATH

mkdir "$scratch/untidy"
cd "$scratch/untidy"
printf '[workspace]\nresolver = "3"\nmembers = ["p*"]\n' >Cargo.toml
for ((number = 0; number < 200; number++)); do
    package=p$((number / 20))
    mkdir -p "$package/src"
    printf '[package]\nname = "%s"\nedition = "2024"\n[dependencies]\nfsm-core = { path = "%s/fsm-core" }\n' \
        "$package" "$root" >"$package/Cargo.toml"
    echo "mod hero$number;" >>"$package/src/lib.rs"
    sed -E "s/\b(body|input|hp|charge|damage)\b/\1$number/g; s/ (\+|=>|>=|,) /\1/g" \
        "$root/examples/src/hero.rs" >"$package/src/hero$number.rs"
done

# Prints the median seconds of nine turns, each on a fresh copy.
median() {
    for _ in {1..9}; do
        rm -rf "$scratch/copy" && cp -r "$scratch/untidy" "$scratch/copy" && cd "$scratch/copy"
        { TIMEFORMAT=%R && time "$@"; } 2>&1
    done | sort -n | sed -n 5p
}
ours=$(median cargo fsm fmt)
peer=$(median cargo fmt)
awk -v ours="$ours" -v peer="$peer" 'BEGIN { printf "cargo fsm fmt: %s s, %.2f times cargo fmt\n", ours, ours / peer }'
