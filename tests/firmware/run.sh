#!/usr/bin/env bash
# Builds the firmware for a Cortex-M0, runs it in QEMU, checks its output and prints its size.
#
# It needs qemu-system-arm, binutils and defmt-print. RUST_SRC is the folder `library` of the standard library's
# source, of the compiler's version.
set -euo pipefail
cd "$(dirname "$0")"
# A stable compiler then builds `core` for a target that it has no library for.
export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=${RUST_SRC:?} CARGO_UNSTABLE_BUILD_STD=core CARGO_TARGET_DIR=target
built=target/thumbv6m-none-eabi/release

emulate() { timeout 600 cargo run --locked --release --quiet --bin "$@" </dev/null; }
flash_of() { size -A "$built/$1" | awk '$1 ~ /^\.(text|rodata|data)$/ { sum += $2 } END { print sum }'; }

cargo clippy --locked --release --all-features -- -D warnings

table_in() { sed -n '/^fsm_core::fsm! {$/,/^}$/{p;/^}$/q}' "$1"; }
[[ $(table_in src/bin/blinker.rs) == *Blinker* ]]
diff -u <(table_in ../../docs/embedded.md) <(table_in src/bin/blinker.rs)

for program in no_machine blinker pump; do
    emulate "$program" | diff -u "expected/$program.txt" -
    symbols=$(nm --demangle "$built/$program")
    if grep 'core::fmt' <<<"$symbols"; then
        echo "$program has formatting code" >&2 && exit 1
    fi
    # On this target, 128-bit arithmetic is written out in place and leaves no symbol.
    cargo rustc --locked --release --quiet --bin "$program" -- "--emit=llvm-ir=target/$program.ll"
    [[ -s target/$program.ll ]]
    if grep -w i128 "target/$program.ll" | grep -v '^target datalayout'; then
        echo "$program has 128-bit arithmetic" >&2 && exit 1
    fi
done

cargo build --locked --release --quiet --bin logged --features defmt
emulate logged --features defmt | defmt-print -e "$built/logged" --log-format '{s}' | diff -u expected/logged.txt -

for program in blinker pump; do
    flash=$(flash_of "$program")
    echo "$program: $flash bytes of flash, $((flash - $(flash_of no_machine))) more than without a machine;" \
        "$(tail -n 1 "expected/$program.txt")"
done
