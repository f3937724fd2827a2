//! What a table costs each day, now and in the release.

use fsm_benches::shipped;

use crate::build_times::{compare_checks_in, medians};
use crate::large::each;
use crate::scratch::{RELEASE, Scratch, Spent};

/// 30 states and 100 rows, of which half have a guard and an action and ten are timers. `lead` goes before `machine`.
fn usual_table(lead: &str) -> String {
    let rows = each(90, "\n", |row| {
        let (state, round) = (row % 30, row / 30);
        let (event, target) = ((state + round * 3) % 10, (state + 1 + round * 7) % 30);
        match row % 9 {
            0..5 => format!("S{state} + E{event} if world.level > {row} => S{target} do world.level += {row};"),
            _ => format!("S{state} + E{event} => S{target};"),
        }
    });
    let timers = each(10, "\n", |it| format!("S{} + after({}ms) => S{};", it * 3, 100 * (it + 1), (it * 3 + 5) % 30));
    let states = each(30, ", ", |state| format!("S{state}"));
    format!(
        "pub struct World {{ pub level: u32 }}
        fsm_core::fsm! {{ {lead} machine Usual(world: &mut World); states {states};\n{rows}\n{timers} }}"
    )
}

pub fn usual() {
    let [release, now] = &[RELEASE, "fsm-core"].map(Scratch::new);
    let [plain, asynchronous, untyped] = ["pub", "pub async", "#[fsm(no_typed)] pub"].map(usual_table);
    let awaiting = asynchronous.replace("+= ", "+= std::future::ready(1).await + ");
    let cases = [
        ("The release", release, plain.as_str()),
        ("The release, `async`", release, &asynchronous),
        ("Now", now, &plain),
        ("`async`", now, &asynchronous),
        ("`async`, and each action awaits", now, &awaiting),
        ("`no_typed`", now, &untyped),
    ];
    compare_checks_in("`cargo check` of a usual table", &cases);
}

pub fn edit() {
    let table = usual_table("pub");
    let before = each(20, "\n", |index| format!("pub mod table{index} {{ {table} }}"));
    let after = before.replacen("world.level > 1 ", "world.level > 2 ", 1);
    assert_ne!(before, after);
    let scratches = [RELEASE, "fsm-core"].map(Scratch::new);
    println!("\n| One guard edited among twenty usual tables | The release | Now | Ratio |\n|{}", " --- |".repeat(4));
    for command in ["check", "build"] {
        let spent = medians(5, &scratches, |scratch| scratch.edit(&[command], [&before, &after]));
        let [then, now] = [spent[0].cpu_seconds, spent[1].cpu_seconds];
        println!("| `cargo {command}` | {then:.2} s | {now:.2} s | {:.2}× |", now / then);
    }
}

/// The release has no rules, so the hero goes without them.
pub fn editor() {
    /// Enough to stand out from the time that the dependencies take.
    const HEROES: usize = 20;
    let hero = shipped::hero();
    let is_rule = |line: &&str| ["never ", "can reach ", "/// No"].iter().any(|lead| line.trim().starts_with(lead));
    let hero = String::from_iter(hero.split_inclusive('\n').filter(|line| !is_rule(line)));
    let heroes = each(HEROES, "\n", |index| format!("pub mod hero{index} {{ {hero} }}"));
    let spent = medians(5, &[RELEASE, "fsm-core"].map(Scratch::new), |scratch| {
        let seconds = scratch.expansion_in_editor(&heroes) - scratch.expansion_in_editor("");
        Spent { cpu_seconds: seconds / HEROES as f64, peak_megabytes: 0.0 }
    });
    let [then, now] = [spent[0].cpu_seconds, spent[1].cpu_seconds];
    println!("\nrust-analyzer expands the hero in {now:.3} s, or {:.2}× the release's {then:.3} s", now / then);
}
