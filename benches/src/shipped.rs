//! The examples as a game would ship them.

/// The source of the hero without the explorer's probes, which are for tests, and without the platformer's options.
pub fn hero() -> String {
    let is_left_out =
        |line: &&str| ["//!", "#[fsm(explore)]", "#[cfg_attr("].iter().any(|it| line.trim().starts_with(it));
    include_str!("../../examples/src/hero.rs").split_inclusive('\n').filter(|line| !is_left_out(line)).collect()
}
