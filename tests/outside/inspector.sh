#!/usr/bin/env bash
# Checks that a game without the feature holds none of the inspector, and that `start` is an error on WebAssembly.
# RUSTC_FOR_WASM names a compiler that has the target wasm32-unknown-unknown.
set -euo pipefail
cd "$(dirname "$0")"

# Prints how many of the inspector's traces a debug build has: its crates, its code, its page, the diagram and a row.
traces() {
    cargo run --quiet --locked -p inspected "$@"
    local found=0
    cargo tree --locked -p inspected "$@" | grep -E 'hyper|tokio|serde' >/dev/null && ((++found))
    for text in 8fsm_core7inspect 'fsm! inspector' '<svg' 'given == *code'; do
        grep -qaF "$text" target/debug/inspected && ((++found))
    done
    echo "$found"
}
[[ $(traces --features inspect) == 5 ]]
[[ $(traces) == 0 ]]

RUSTC=$RUSTC_FOR_WASM cargo build --quiet --locked -p inspected --features inspect --target wasm32-unknown-unknown
run='WebAssembly.instantiate(fs.readFileSync(0)).then(({ instance }) => console.log(instance.exports.main(0, 0)))'
[[ $(node -e "$run" <target/wasm32-unknown-unknown/debug/inspected.wasm) == 2 ]]
