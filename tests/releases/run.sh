#!/usr/bin/env bash
# Runs the tests, examples and manual of each released commit, unchanged, against today's crates.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$(dirname "$here")")

# Takes the release from git. Only its manifests change, and the library of its tests, which called the macro's insides.
check_out() {
    local commit=$1 release=$2
    rm -rf "$release"
    mkdir -p "$release"
    git -C "$root" archive "$commit" | tar -xC "$release"
    rm -r "$release"/fsm-{core,macros} "$release"/tests/{agreement,compiler,ui,src/bin,tests/compiler}
    cp "$here/manual.rs" "$release/tests/src/lib.rs"
    find "$release" -name Cargo.toml -exec sed -i -E \
        -e "s|path = \"[./]*fsm-core\"|path = \"$root/fsm-core\"|" \
        -e '/^fsm-compiler/d' \
        -e 's|^members = .*|members = ["examples", "tests", "tests/hygiene", "tests/hygiene/edition-2021"]|' {} +
}

# Cargo in one of the release's workspaces. It shares the dependencies that today's one has built.
cargo_in() {
    local workspace=$1 command=$2
    shift 2
    CARGO_TARGET_DIR=$root/$workspace/target cargo "$command" --manifest-path "$release/$workspace/Cargo.toml" "$@"
}

mapfile -t commits < <(grep -v '^#' "$here/commits.txt")
for commit in "${commits[@]}"; do
    echo "Release $commit"
    release=$root/target/releases/$commit
    check_out "$commit" "$release"

    skips=(--exact)
    while IFS= read -r name; do
        cargo_in . test --workspace -- --list --exact "$name" | grep -F "$name: test" ||
            { echo "skipped.txt names a test that $commit does not have: $name" >&2 && exit 1; }
        skips+=(--skip "$name")
    done < <(awk -F ' [|] ' -v commit="$commit" '$1 == commit { print $2 }' "$here/skipped.txt")

    cargo_in . test --workspace --no-fail-fast -- "${skips[@]}"
    cargo_in . run </dev/null
    cargo_in examples/platformer check
    cargo_in examples/bevy run
    cargo_in examples/bevy test
done
