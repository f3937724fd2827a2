//! Makes a table untidy.

use std::ops::Range;

use fastrand::Rng;
use proc_macro2::{Spacing, TokenStream, TokenTree};

/// Each token and bracket, with whether the next must touch it. A doc comment is one.
pub fn tokens(text: &str) -> Vec<(Range<usize>, bool)> {
    fn add(tokens: TokenStream, found: &mut Vec<(Range<usize>, bool)>) {
        for token in tokens {
            let range = token.span().byte_range();
            match token {
                _ if found.last().is_some_and(|(last, _)| range.start < last.end) => {}
                TokenTree::Group(group) => {
                    found.push((range.start..range.start + 1, false));
                    add(group.stream(), found);
                    found.push((range.end - 1..range.end, false));
                }
                TokenTree::Punct(it) => {
                    found.push((range, it.spacing() == Spacing::Joint && !",;".contains(it.as_char())))
                }
                _ => found.push((range, false)),
            }
        }
    }
    let mut found = Vec::new();
    add(text.parse().unwrap(), &mut found);
    found
}

/// Each comment has a number of its own, after `№`. One gap in `rarity` gets one.
pub fn scattered(table: &str, rarity: usize, random: &mut Rng) -> String {
    let (mut text, mut numbers) = (String::new(), 0..);
    for (range, is_joint) in tokens(table) {
        text += &table[range.clone()];
        if table[range].starts_with("///") {
            text.push('\n');
        }
        if is_joint {
            continue;
        }
        let blank = |random: &mut Rng| {
            random.choice([" ", " ", " ", " ", " ", " ", "  ", "\t", "\n", " \n\t", "\n\n\n  "]).unwrap()
        };
        text += blank(random);
        while random.usize(..rarity) == 0 {
            let forms = ["// №\n", "//№ \"a; b\" => {\n", "/* № */", "/*№, /* 内 */ ;*/", "/* №\n      more\n   */"];
            text += &random.choice(forms).unwrap().replace('№', &format!("№{}№", numbers.next().unwrap()));
            text += blank(random);
        }
    }
    text
}
