//! The lowered form of each kind of move. Read a snapshot that changes against `docs/semantics.md`.

fn steps(table: &str) -> String {
    fsm_compiler::steps(fsm_tests::compiled::lexed(table)).unwrap()
}

#[test]
fn rows_and_arms() {
    insta::assert_snapshot!(steps(
        "states Ground { Idle, Run }, Air(height: u8);
        Idle + Go if ready => Run do start() raise Went;
        * except Air + Jump => match power { 0 => stay, n => Air(n) do leap(n) } do count();
        * + Reset => Run;"
    ));
}

#[test]
fn stacks_and_history() {
    insta::assert_snapshot!(steps(
        "states Play { Explore, Fight, final Won }, Menu;
        * + Open => push Menu;
        Menu + Close => pop;
        Menu + Resume => history Play;"
    ));
}

#[test]
fn regions_and_jumps() {
    insta::assert_snapshot!(steps(
        "#[fsm(force, history = 2)] machine;
        states Off, parallel On { Legs { Stand, Walk }, Gun };
        Off + Start => Walk;
        Walk + Halt => Legs;"
    ));
}
