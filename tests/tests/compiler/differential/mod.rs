//! The compiler's reading of real Rust, against that of syn with `full`.

mod answers;
mod harvest;
mod places;

use harvest::{Crates, Piece};

#[test]
fn a_small_sample() {
    compare(Crates::Pinned, 1_000);
}

#[test]
#[ignore = "slow, so CI runs it"]
fn a_large_sample() {
    compare(Crates::Pinned, 10_000);
}

#[test]
#[ignore = "depends on the crates that this machine has"]
fn the_whole_registry() {
    compare(Crates::All, 100_000);
}

/// Takes at least `wanted` distinct expressions, patterns and types.
fn compare(crates: Crates, wanted: usize) {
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
