//! Prints each contestant's time as a multiple of ours. An argument keeps the races whose name contains it.

use fsm_benches::race::OURS;

const COLUMNS: [&str; 9] =
    ["match", "statig", "smlang", "rust-fsm", "state-machines", "stateforward-sml", "hsmc", "tuned", "written out"];

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let mut table = format!("| Work | fsm! | {} |\n|{}\n", COLUMNS.join(" | "), " --- |".repeat(COLUMNS.len() + 2));
    for race in fsm_benches::races().iter().filter(|race| race.name.contains(&filter)) {
        race.check();
        let times = race.time();
        let time_of = |name| times.iter().find(|(other, _)| *other == name).map(|&(_, time)| time);
        let ours = time_of(OURS).expect("we take part in every race");
        let ratios = COLUMNS.map(|name| time_of(name).map_or(String::new(), |time| format!("{:.2}×", time / ours)));
        table += &format!("| {} | {ours:.2} ns | {} |\n", race.name, ratios.join(" | "));
    }
    println!("\n{table}");
}
