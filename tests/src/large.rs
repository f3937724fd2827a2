//! Valid tables of any size.

pub fn each(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// Rows among the states `S{first}` onwards, each with `events` of them.
fn rows(first: usize, states: usize, events: usize) -> String {
    each(states * events, "\n", |row| {
        let (state, event) = (row / events, row % events);
        format!("S{} + E{event} => S{};", first + state, first + (state + 1 + event * event) % states)
    })
}

pub fn flat(states: usize, events: usize) -> String {
    format!("states {};\n{}", each(states, ", ", |state| format!("S{state}")), rows(0, states, events))
}

fn groups(count: usize, size: usize) -> String {
    each(count, ", ", |group| {
        format!("P{group} {{ {} }}", each(size, ", ", |state| format!("S{}", group * size + state)))
    })
}

/// Parents of ten leaves.
pub fn nested(states: usize, events: usize) -> String {
    let ring = each(states / 10, "\n", |group| format!("P{group} + Leave => P{};", (group + 1) % (states / 10)));
    format!("states {};\n{}\n{ring}", groups(states / 10, 10), rows(0, states, events))
}

pub fn parallel(regions: usize, size: usize, events: usize) -> String {
    let rows = each(regions, "\n", |region| rows(region * size, size, events));
    format!("states parallel All {{ {} }};\n{rows}", groups(regions, size))
}

pub fn deep(levels: usize) -> String {
    let open = each(levels - 1, " ", |level| format!("P{level} {{"));
    format!("states Out, {open} In {}; Out + Go => In; In + Go => Out;", "}".repeat(levels - 1))
}

/// Regions of four states in a ring, each with an event of its own. If they `are_tied`, each can finish the machine.
pub fn rings(regions: usize, are_tied: bool) -> String {
    let region = |r: usize| format!("R{r} {{ {} }}", each(4, ", ", |s| format!("R{r}S{s}")));
    let rows = |r: usize| each(4, " ", |s| format!("R{r}S{s} + E{r} => R{r}S{};", (s + 1) % 4));
    let (end, ties) = match are_tied {
        true => (", final End", each(regions, " ", |r| format!("R{r}S3 + Quit{r} => End;"))),
        false => ("", String::new()),
    };
    format!("states parallel All {{ {} }}{end};\n{}\n{ties}", each(regions, ", ", region), each(regions, "\n", rows))
}
