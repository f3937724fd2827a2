//! What a table costs to build and to store.
//! The argument is `clean`, `large`, `growth`, `parts`, `cfg`, `rules` or `size`; none runs all.

mod build_times;
mod scratch;
mod sizes;

fn main() {
    let parts: [(&str, fn()); 7] = [
        ("clean", build_times::clean),
        ("large", build_times::large),
        ("growth", build_times::growth),
        ("parts", build_times::parts),
        ("cfg", build_times::conditions),
        ("rules", build_times::rules),
        ("size", sizes::report),
    ];
    let wanted = std::env::args().nth(1);
    let chosen = Vec::from_iter(parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name)));
    assert!(!chosen.is_empty(), "usage: cost [clean | large | growth | parts | cfg | rules | size]");
    chosen.iter().for_each(|(_, run)| run());
}
