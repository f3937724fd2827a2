fn main() {
    // The linker looks there for `memory.x`.
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    if cfg!(feature = "defmt") {
        println!("cargo::rustc-link-arg=-Tdefmt.x");
    }
}
