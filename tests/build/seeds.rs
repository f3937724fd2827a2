//! From a seed to a table that compiles.

use fsm_reference::{Chart, repair};

use crate::compiled::{self, Expansion};

pub const ALLOWED: &str = "allow(shadowed, unreachable, dead_end, unused, reenter, spent, late_error, no_suspend)";

pub fn setting(name: &str) -> Option<u64> {
    println!("cargo::rerun-if-env-changed={name}");
    Some(std::env::var(name).ok()?.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

pub struct Repaired {
    pub cut_rows: Vec<usize>,
    pub text: String,
    pub expansion: Expansion,
}

/// The generator cannot see cycles, so the rows that the compiler blames for one are cut. Any other error gives the
/// text of a test that fails.
pub fn repaired(chart: &mut Chart, options: &str, seed: u64) -> Result<Repaired, String> {
    let mut cut_rows = Vec::new();
    loop {
        let text = chart.text(options, false);
        let expansion = compiled::expand(&text);
        let Some(error) = expansion.reports.iter().find(|report| report.lint.is_none()) else {
            return Ok(Repaired { cut_rows, text, expansion });
        };
        let can_be_cut = error.message.contains("can lead to itself") && cut_rows.len() < 3 * chart.rows.len();
        if !can_be_cut {
            let complaint = format!("the table is valid, but gets {error:?}\n{text}");
            return Err(format!("#[test]\nfn seed_{seed}_compiles() {{ panic!(\"{{}}\", {complaint:?}); }}\n"));
        }
        cut_rows.push(chart.row_on_line(error.line).unwrap());
        repair::cut(chart, &cut_rows[cut_rows.len() - 1..]);
    }
}
