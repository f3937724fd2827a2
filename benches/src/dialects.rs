//! Writes a graph in each contestant's own way.

use crate::graph::Graph;

/// Each but the first is also the name of its crate.
pub const NAMES: [&str; 8] =
    ["match", "fsm-core", "statig", "smlang", "rust-fsm", "state-machines", "stateforward-sml", "hsmc"];

/// Source text. The expressions see the machine as `machine`, and a `u64` counter as `*count`.
pub struct Dialect {
    pub items: String,
    pub machine: &'static str,
    pub event: &'static str,
    /// The prefix of a state's name in a pattern on `state`.
    pub states: &'static str,
    pub new: &'static str,
    pub handle: &'static str,
    pub state: &'static str,
    pub count: &'static str,
}

pub fn join<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

pub fn plain_enum(name: &str, prefix: char, count: usize) -> String {
    let variants = join(0..count, |index| format!("{prefix}{index},"));
    format!("#[derive(Clone, Copy, PartialEq)] pub enum {name} {{ {variants} }}\n")
}

impl Dialect {
    pub fn of(name: &str, graph: &Graph) -> Self {
        match name {
            "match" => by_hand(graph),
            "fsm-core" => fsm(graph),
            "statig" => statig(graph),
            "smlang" => smlang(graph),
            "rust-fsm" => rust_fsm(graph),
            "state-machines" => state_machines(graph),
            "stateforward-sml" => sml(graph),
            "hsmc" => hsmc(graph),
            _ => panic!("no contestant is named {name}"),
        }
    }

    /// A library with one function, so that the dispatch is compiled.
    pub fn library(&self) -> String {
        let Self { items, machine, event, handle, .. } = self;
        format!("{items}\n#[inline(never)]\npub fn step(machine: &mut {machine}, event: {event}) {{ {handle}; }}\n")
    }
}

fn by_hand(graph: &Graph) -> Dialect {
    let arms = join(&graph.rows, |&[from, event, to]| {
        let count = if graph.counted == Some(to) { "*count += 1;" } else { "" };
        format!("(State::S{from}, Event::E{event}) => {{ {count} State::S{to} }}\n")
    });
    let (states, events) = (plain_enum("State", 'S', graph.states), plain_enum("Event", 'E', graph.events));
    let counter = if graph.counted.is_some() { "count: &mut u64" } else { "" };
    Dialect {
        items: format!(
            "{states}{events}#[inline] pub fn next(state: State, event: Event, {counter}) -> State {{
                match (state, event) {{ {arms} _ => state }}
            }}"
        ),
        machine: "State",
        event: "Event",
        states: "State::",
        new: "State::S0",
        handle: graph.counted.map_or("*machine = next(*machine, event)", |_| "*machine = next(*machine, event, count)"),
        state: "*machine",
        count: "*count",
    }
}

fn fsm(graph: &Graph) -> Dialect {
    let states = join(0..graph.states, |state| format!("S{state},"));
    let events = join(0..graph.events, |event| format!("E{event},"));
    let rows = join(&graph.rows, |[from, event, to]| format!("S{from} + E{event} => S{to};\n"));
    let counter = if graph.counted.is_some() { "(count: &mut u64)" } else { "" };
    let hook = join(graph.counted, |state| format!("S{state} + enter do *count += 1;"));
    Dialect {
        items: format!("fsm_core::fsm! {{ pub machine{counter}; states {states}; events {events};\n{rows}{hook} }}"),
        machine: "Machine",
        event: "Event",
        states: "State::",
        new: "Machine::default()",
        handle: graph.counted.map_or("machine.handle(event)", |_| "machine.handle(event, count)"),
        state: "machine.state()",
        count: "*count",
    }
}

fn statig(graph: &Graph) -> Dialect {
    let handlers = join(graph.rows.chunk_by(|a, b| a[0] == b[0]), |rows| {
        let arms = join(rows, |[_, event, to]| format!("Event::E{event} => Transition(State::s{to}()),"));
        let state = rows[0][0];
        let action = if graph.counted == Some(state) { r#"(entry_action = "entered")"# } else { "" };
        format!(
            "#[state{action}] fn s{state}(event: &Event) -> Outcome<State> \
            {{ match event {{ {arms} _ => Handled }} }}\n"
        )
    });
    let action = join(graph.counted, |_| "#[action] fn entered(&mut self) { self.0 += 1; }".into());
    let (events, storage) = (plain_enum("Event", 'E', graph.events), graph.counted.map_or("", |_| "u64"));
    Dialect {
        items: format!(
            r#"use statig::prelude::*; {events} #[derive(Default)] pub struct Shared({storage});
            #[state_machine(initial = "State::s0()")] impl Shared {{ {handlers} {action} }}"#
        ),
        machine: "InitializedStateMachine<Shared>",
        event: "Event",
        states: "State::",
        new: "Shared::default().uninitialized_state_machine().init()",
        handle: "machine.handle(&event)",
        state: "machine.state()",
        count: graph.counted.map_or("0", |_| "machine.0"),
    }
}

fn smlang(graph: &Graph) -> Dialect {
    let rows = join(&graph.rows, |[from, event, to]| format!("S{from} + E{event} = S{to},\n"));
    let hook = join(graph.counted, |state| format!("fn on_entry_s{state}(&mut self) {{ self.0 += 1; }}"));
    let storage = graph.counted.map_or("", |_| "u64");
    Dialect {
        items: format!(
            "smlang::statemachine! {{ transitions: {{ *{rows} }} }}
            #[derive(Default)] pub struct Context({storage}); impl StateMachineContext for Context {{ {hook} }}"
        ),
        machine: "StateMachine<Context>",
        event: "Events",
        states: "States::",
        new: "StateMachine::new(Context::default())",
        handle: "let _ = machine.process_event(event)",
        state: "machine.state()",
        count: graph.counted.map_or("0", |_| "machine.context().0"),
    }
}

/// It has no entry actions, so the rows that enter the counted state give an output.
fn rust_fsm(graph: &Graph) -> Dialect {
    let rows = join(&graph.rows, |&[from, event, to]| {
        format!("S{from}(E{event}) => S{to} {},\n", if graph.counted == Some(to) { "[Entered]" } else { "" })
    });
    Dialect {
        items: format!("rust_fsm::state_machine! {{ pub table(S0) {rows} }}"),
        machine: "table::StateMachine",
        event: "table::Input",
        states: "table::State::",
        new: "table::StateMachine::new()",
        handle: graph.counted.map_or(
            "let _ = machine.consume(&event)",
            |_| "if let Ok(Some(_)) = machine.consume(&event) { *count += 1 }",
        ),
        state: "machine.state()",
        count: "*count",
    }
}

/// In its dynamic mode, which is the one for events that are known only at run time.
fn state_machines(graph: &Graph) -> Dialect {
    let states = join(0..graph.states, |state| format!("S{state},"));
    let events = join(0..graph.events, |event| {
        let rows = join(graph.rows.iter().filter(|row| row[1] == event), |&[from, _, to]| {
            let callback = if graph.counted == Some(to) { ", after: [entered]" } else { "" };
            format!("transition: {{ from: S{from}, to: S{to}{callback} }}\n")
        });
        format!("e{event} {{ {rows} }}")
    });
    let (context, callback) = graph.counted.map_or(("()", ""), |_| {
        ("std::cell::Cell<u64>", "impl<S> Table<S> { fn entered(&self) { self.ctx.set(self.ctx.get() + 1); } }")
    });
    Dialect {
        items: format!(
            "state_machines::state_machine! {{
                name: Table, dynamic: true, context: {context}, initial: S0, states: [{states}], events {{ {events} }}
            }} {callback}"
        ),
        machine: "DynamicTable",
        event: "TableEvent",
        states: "TableState::",
        new: "DynamicTable::new(Default::default())",
        handle: "let _ = machine.handle(event)",
        state: "machine.current_state()",
        count: graph.counted.map_or("0", |_| {
            "machine.into_s0().map(|it| it.ctx).or_else(|it| it.into_s1().map(|it| it.ctx))
                .or_else(|it| it.into_s2().map(|it| it.ctx)).or_else(|it| it.into_s3().map(|it| it.ctx))
                .map_or(0, std::cell::Cell::into_inner)"
        }),
    }
}

/// It shows its context to nobody, so the count is lent for each call.
fn sml(graph: &Graph) -> Dialect {
    let rows = join(&graph.rows, |[from, event, to]| format!("S{from} + \"e{event}\"_e = S{to},\n"));
    let hook = join(graph.counted, |state| format!("S{state} + on_entry<_> / entered,"));
    let states = join(0..graph.states, |state| format!("TableStates::S{state},"));
    let (options, action) = graph.counted.map_or(("", ""), |_| {
        (
            "[temporary_context: &mut u64]",
            "fn entered(&mut self, count: &mut u64) -> Result<(), ()> { *count += 1; Ok(()) }",
        )
    });
    Dialect {
        items: format!(
            "sml::sml! {{ Table{options} {{ *{rows} {hook} }} }}
            pub struct Context; impl TableStateMachineContext for Context {{ {action} }}
            const STATES: &[TableStates] = &[{states}];"
        ),
        machine: "TableStateMachine<Context>",
        event: "TableEvents",
        states: "TableStates::",
        new: "TableStateMachine::new(Context)",
        handle: graph
            .counted
            .map_or("let _ = machine.process_event(event)", |_| "let _ = machine.process_event(count, event)"),
        state: "STATES.iter().find(|state| machine.is(*state)).unwrap()",
        count: "*count",
    }
}

/// Without a runtime, as its own benchmarks drive it.
fn hsmc(graph: &Graph) -> Dialect {
    let states = join(graph.rows.chunk_by(|a, b| a[0] == b[0]), |rows| {
        let (state, arms) = (rows[0][0], join(rows, |[_, event, to]| format!("on(E{event}) => S{to};")));
        format!("state S{state} {{ {} {arms} }}\n", if graph.counted == Some(state) { "entry: entered;" } else { "" })
    });
    let action = join(graph.counted, |_| "fn entered(&mut self) { self.count += 1; }".into());
    let (events, count) = (plain_enum("Event", 'E', graph.events), join(graph.counted, |_| "count: u64".into()));
    Dialect {
        items: format!(
            "#[derive(Debug)] {events} #[derive(Default)] pub struct Context {{ {count} }}
            hsmc::statechart! {{ Table {{ context: Context; events: Event; default(S0); {states} }} }}
            impl TableActions for TableActionContext<'_> {{ {action} }}"
        ),
        machine: "Table<8>",
        event: "Event",
        states: "TableState::",
        new: "{ let mut machine = Table::new(Context::default()); machine.step(hsmc::Duration::ZERO); machine }",
        handle: "let _ = machine.send(event); machine.step(hsmc::Duration::ZERO)",
        state: "machine.current_state()",
        count: graph.counted.map_or("0", |_| "machine.context().count"),
    }
}
