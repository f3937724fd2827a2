//! Writes the tests that are generated.

mod agreement;
#[allow(dead_code)]
#[path = "../src/compiled.rs"]
mod compiled;
mod manual;
mod proofs;
mod seeds;

fn main() {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(out.join("manual.rs"), manual::doctests()).unwrap();
    std::fs::write(out.join("tables.rs"), agreement::tables()).unwrap();
    std::fs::write(out.join("proofs.rs"), proofs::tables()).unwrap();
}
