//! Whole expansions. `INSTA_UPDATE=always cargo test -p fsm-tests` rewrites them.

fn pretty(table: &str) -> String {
    prettyplease::unparse(&syn::parse2(fsm_tests::compiled::expand(table).tokens).unwrap())
}

#[test]
fn smallest() {
    insta::assert_snapshot!(pretty("states Off, On; Off + Press => On; On + Press => Off"));
}

#[test]
fn data_timer_and_stack() {
    insta::assert_snapshot!(pretty(
        "machine Hero(log: &mut Log);
         states Stand(hp: u32 = 9), Hurt;
         events Hit(u32);
         Stand + Hit(damage) if damage < *hp => push Hurt do *hp -= damage;
         Hurt + enter do log.ouch();
         Hurt + after(1s) => pop;"
    ));
}

#[test]
fn only_rustdoc_gets_the_diagram_and_always_the_same_one() {
    for (_, table) in fsm_tests::samples::ALL {
        let docs = || fsm_tests::compiled::expand_for_rustdoc(table).tokens.to_string();
        assert!(docs().contains("<svg") && docs() == docs());
        assert!(!fsm_tests::compiled::expand(table).tokens.to_string().contains("<svg xmlns"));
    }
}
