//! `TRYBUILD=overwrite cargo test -p fsm-ui` rewrites the `.stderr` files. Read each one that changes.

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("cases/*/*.rs");
}
