//! Writes each flat machine in each dialect, behind the trait `Contestant`, and the hero as it ships.

#[path = "src/dialects.rs"]
#[expect(dead_code, reason = "the rest serves the `cost` program")]
mod dialects;
#[path = "src/graph.rs"]
#[expect(dead_code, reason = "the rest serves the `cost` program")]
mod graph;
#[path = "src/shipped.rs"]
mod shipped;

use dialects::{Dialect, NAMES, join, plain_enum};
use graph::Graph;

fn contestant(name: &str, graph: &Graph) -> String {
    let Dialect { items, machine, event, states, new, handle, state, count } = Dialect::of(name, graph);
    let inputs = join(0..graph.events, |index| format!("Input::E{index} => {event}::E{index},"));
    let states = join(0..graph.states, |index| format!("{states}S{index} {{ .. }} => {index},"));
    let module = format!("by_{}", name.replace('-', "_"));
    format!(
        "mod {module} {{
            use super::Input;
            {items}
            pub struct Entrant({machine});
            impl crate::flat::Contestant for Entrant {{
                const NAME: &str = {name:?};
                type Input = Input;
                fn new() -> Self {{ Self({new}) }}
                #[inline]
                fn handle(&mut self, input: Input, count: &mut u64) {{
                    let (machine, event) = (&mut self.0, match input {{ {inputs} }});
                    {handle};
                }}
                fn outcome(self, count: &u64) -> (usize, u64) {{
                    let machine = &self.0;
                    let state = match {state} {{ {states} }};
                    let machine = self.0;
                    (state, {count})
                }}
            }}
        }}\n"
    )
}

fn main() {
    let graphs = [("Combo", Graph::combo(None)), ("Counting", Graph::combo(Some(2))), ("Medium", Graph::medium())];
    let source = join(graphs, |(name, graph)| {
        let (input, contestants) = (plain_enum("Input", 'E', graph.events), join(NAMES, |it| contestant(it, &graph)));
        let inputs = join(0..graph.events, |index| format!("Input::E{index},"));
        let entrants = join(NAMES, |it| format!("work.entry::<by_{}::Entrant>(),", it.replace('-', "_")));
        format!(
            "pub mod {} {{
                {input}{contestants}
                pub const INPUTS: &[Input] = &[{inputs}];
                pub fn entries(work: &impl crate::flat::Work<Input>) -> Vec<crate::race::Entry> {{ vec![{entrants}] }}
            }}\n",
            name.to_lowercase()
        )
    });
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(out.join("flat.rs"), source).unwrap();
    std::fs::write(out.join("hero.rs"), shipped::hero()).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
