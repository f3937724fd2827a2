//! The compiler's reading of real Rust, against that of syn with `full`.
//!
//! `FSM_PIECES=N` takes that many distinct expressions, patterns and types from all crates in cargo's registry folder.

mod answers;
mod harvest;
mod places;

use harvest::{Crates, Piece};

#[test]
fn real_code_is_read_as_syn_reads_it() {
    let (crates, wanted) =
        std::env::var("FSM_PIECES").map_or((Crates::Pinned, 3_000), |count| (Crates::All, count.parse().unwrap()));
    let (mut counts, mut placed, mut disagreements) = ([0; 3], 0, Vec::new());
    harvest::each_piece(crates, wanted, &mut |piece, text| {
        let (kind, checks) = match piece {
            Piece::Expression(expression) => (0, places::expression(expression, text)),
            Piece::Pattern(pattern) => (1, places::pattern(pattern, text)),
            Piece::Type(ty) => (2, places::ty(ty, text)),
        };
        counts[kind] += 1;
        placed += checks.len();
        disagreements.extend(checks.into_iter().find_map(Result::err));
    });
    let [expressions, patterns, types] = counts;
    println!("{expressions} expressions, {patterns} patterns and {types} types in {placed} places");
    assert!(counts.iter().sum::<usize>() >= wanted && counts.iter().all(|&count| count > wanted / 100), "{counts:?}");
    disagreements.sort_by_key(String::len);
    let shortest = disagreements[..disagreements.len().min(25)].join("\n\n");
    assert!(disagreements.is_empty(), "{} disagreements, the shortest of them:\n\n{shortest}", disagreements.len());
}
