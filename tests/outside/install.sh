#!/usr/bin/env bash
# Runs `user` outside the checkout: against the packages, against a git URL, and with the dependency renamed.
# Then installs `cargo fsm` from that URL, and has it list the tables of `user`.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"

cargo package --quiet --allow-dirty -p fsm-compiler -p fsm-macros -p fsm-core --target-dir "$scratch/target"
for package in "$scratch"/target/package/*.crate; do tar -xzf "$package" -C "$scratch"; done
# A package has no manual and no pictures for a relative link to lead to.
for readme in "$scratch"/fsm-{core,macros,compiler}-*/README.md; do
    [[ -s $readme ]]
    if grep -oP '\]\((?!https://)[^)]*' "$readme"; then exit 1; fi
done

mkdir "$scratch/repository"
git ls-files -z --cached --others --exclude-standard | tar --null -cT - | tar -xC "$scratch/repository"
git -C "$scratch/repository" init --quiet
git -C "$scratch/repository" add .
git -C "$scratch/repository" -c user.name=test -c user.email=test@example.invalid commit --quiet -m Snapshot

# Arguments: the dependency's name, where it comes from, and more of the manifest.
run_user() {
    mkdir -p "$scratch/user/src"
    sed "s/fsm_core::/${1//-/_}::/" tests/outside/user/src/main.rs >"$scratch/user/src/main.rs"
    sed "s|^fsm-core = { path = \"[^\"]*\"|$1 = { $2|" tests/outside/user/Cargo.toml >"$scratch/user/Cargo.toml"
    printf '%b\n' "${3:-}" >>"$scratch/user/Cargo.toml"
    [[ $(cargo run --quiet --manifest-path "$scratch/user/Cargo.toml" --target-dir "$scratch/target") == "SkillB Open" ]]
    echo "works: $1 = { $2 }"
}

run_user fsm-core "path = \"$(echo "$scratch"/fsm-core-*)\"" \
    "[patch.crates-io]$(for name in fsm-macros fsm-compiler; do printf '\n%s = { path = "%s" }' $name "$scratch/$name"-*; done)"
run_user fsm-core "git = \"file://$scratch/repository\""
run_user machines "package = \"fsm-core\", git = \"file://$scratch/repository\""

cargo install --quiet --locked --debug --git "file://$scratch/repository" cargo-fsm \
    --root "$scratch" --target-dir "$root/target"
PATH=$scratch/bin:$PATH cargo fsm list --manifest-path "$scratch/user/Cargo.toml" | grep '^machine .*::Machine '
