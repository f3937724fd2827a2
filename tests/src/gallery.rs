//! Every machine whose picture is checked: the samples, those of the examples, and generated ones.

use fsm_compiler::Reader;
use fsm_core::Table;
use proc_macro2::{TokenStream, TokenTree};

use crate::compiled::lexed;
use crate::program::Program;
use crate::{files_in, samples, table_in};

pub struct Exhibit {
    pub name: String,
    /// With its conditions settled and its parts at hand.
    pub tokens: TokenStream,
    pub table: &'static Table,
}

/// With the tables of this many seeds too, but for those that raise without end.
pub fn all(seeds: u64) -> Vec<Exhibit> {
    let folders = ["examples/src", "examples/src/bin", "examples/src/bin/roster", "examples/bevy/src"];
    let files = folders.into_iter().flat_map(|folder| files_in(folder, "rs"));
    let examples = files.flat_map(|file| tables_in(lexed(&std::fs::read_to_string(file).unwrap())));
    let (parts, machines): (Vec<_>, Vec<_>) =
        examples.partition(|table| table.clone().into_iter().any(|token| token.to_string() == "part"));

    let mut program = Program::default();
    parts.into_iter().for_each(|part| drop(program.add(Reader::Compiler, part)));
    let mut exhibit = |tokens: TokenStream, name: &dyn Fn(&str) -> String| {
        let (tokens, expansion) = program.add_with_answers(Reader::Compiler, tokens);
        table_in(expansion).map(|table| Exhibit { name: name(table.name()), tokens, table })
    };
    let mut all = Vec::from(samples::ALL.map(|(name, text)| exhibit(lexed(text), &|_| name.to_owned()).expect(name)));
    for (number, table) in machines.into_iter().enumerate() {
        all.push(exhibit(table, &|name| format!("example_{name}_{number}")).expect("an example has no error"));
    }
    for seed in 0..seeds {
        all.extend(exhibit(lexed(&fsm_reference::generate(seed).text("", false)), &|_| format!("seed_{seed}")));
    }
    all
}

fn tables_in(file: TokenStream) -> Vec<TokenStream> {
    let tokens = Vec::from_iter(file);
    let tables = tokens.windows(3).filter_map(|call| match call {
        [TokenTree::Ident(name), _, TokenTree::Group(table)] if name == "fsm" => Some(table.stream()),
        _ => None,
    });
    tables.collect()
}
