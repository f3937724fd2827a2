//! What a table costs to build and to store.
//! The argument names one of the measurements in `main`; none runs all.

mod build_times;
mod daily;
#[path = "../../../../tests/src/large.rs"]
#[expect(dead_code, reason = "the rest serves the tests")]
mod large;
mod scratch;
mod sizes;

fn main() {
    let parts: [(&str, fn()); 10] = [
        ("clean", build_times::clean),
        ("usual", daily::usual),
        ("edit", daily::edit),
        ("editor", daily::editor),
        ("large", build_times::large),
        ("growth", build_times::growth),
        ("parts", build_times::parts),
        ("cfg", build_times::conditions),
        ("rules", build_times::rules),
        ("size", sizes::report),
    ];
    let wanted = std::env::args().nth(1);
    let chosen = Vec::from_iter(parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name)));
    assert!(!chosen.is_empty(), "usage: cost [{}]", parts.map(|(name, _)| name).join(" | "));
    chosen.iter().for_each(|(_, run)| run());
}
