//! The limits that `docs/limits.md` states. Those that a short table can reach are in `tests/ui`.

use fsm_tests::large::{self, each};

use crate::messages;

#[test]
#[ignore = "slow, so CI runs it"]
fn large_tables_are_accepted() {
    for table in [large::flat(4_096, 5), large::deep(64), large::parallel(100, 10, 10), large::nested(200, 3)] {
        assert_eq!(messages(&table), [""; 0]);
    }
}

#[test]
#[ignore = "slow, so CI runs it"]
fn a_table_that_defers_every_event_everywhere_is_accepted() {
    let row = |n: usize| {
        format!("S{} + E{} if is_ready => S{};", n / 3, (n + n % 3 * 4) % 30, (n / 3 + 1) * (n % 3 + 1) % 60)
    };
    let states = each(60, ", ", |state| format!("S{state}"));
    let table = format!("machine(is_ready: bool); states {states}; {} * + * => defer;", each(180, " ", row));
    assert_eq!(messages(&table), [""; 0]);
}

#[test]
fn past_a_limit_there_is_one_error_that_names_it() {
    let states = |count| each(count, ", ", |state| format!("S{state}"));
    let list = |prefix: &'static str, count| each(count, " | ", |index| format!("{prefix}{index}"));
    let ring = each(2_000, " ", |state| format!("S{state} + Next => S{};", (state + 1) % 2_000));
    for (table, expected) in [
        (format!("states {};", states(8_193)), "8193 states and tags, and the limit is 8192"),
        (format!("states A; events {};", states(8_193)), "8193 events, and the limit is 8192"),
        (format!("states A; {}", "A + Go => A;".repeat(32_769)), "32769 rows, and the limit is 32768"),
        (format!("states A; {}", "can reach A;".repeat(1_025)), "1025 rules, and the limit is 1024"),
        (format!("states {}; {} + {} => S0;", states(300), list("S", 300), list("E", 300)), "or 65535 rows"),
        (format!("states parallel P {{ {} }};", states(513)), "513 regions active at once"),
        (format!("states A(n: {}u8);", "&".repeat(501)), "more than 500 tokens"),
        (format!("machine<T: {}>; states A;", each(300, " + ", |_| "Copy".into())), "more than 500 tokens"),
        (format!("states {}; {ring} * + {} => S0;", states(2_000), list("E", 70)), "more than 131072 typed methods"),
        (format!("states {}; {ring} * + {} => S0;", states(2_000), list("E", 4_000)), "too complex to analyse"),
    ] {
        let messages = messages(&table);
        assert!(matches!(&messages[..], [only] if only.contains(expected)), "{expected}: {messages:?}");
    }
}

#[test]
fn generated_code_grows_in_line_with_the_table() {
    let size = |table: String| fsm_tests::compiled::expand(&table).tokens.to_string().len();
    let shapes: [fn(usize) -> String; 3] =
        [|n| large::flat(n * 10, 10), |n| large::nested(n * 10, 10), |n| large::parallel(n, 10, 10)];
    for shape in shapes {
        assert!(size(shape(30)) < size(shape(3)) * 12);
    }
    assert!(size(large::parallel(12, 4, 3)) < size(large::flat(48, 3)) * 2);
}

#[test]
fn a_machine_too_large_to_draw_keeps_its_table_and_says_why() {
    let docs = fsm_tests::compiled::expand_for_rustdoc(&large::flat(257, 1)).tokens.to_string();
    assert!(docs.contains("has 257 states, and at most 256 are drawn") && docs.contains("# Transitions"));
    assert!(!docs.contains("<svg"));
}
