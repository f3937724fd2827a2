//! Mistakes are shown as rustc shows them.

use crate::project::{DOOR, Project};

const MISTAKES: &str = "fsm_core::fsm! {
    machine Order;
    states Cart, Ordered, Paid, final Shipped;
    never Shipped before Paid;

    Cart + Checkout => Ordered;
    Ordered + Pay => Paid;
    Ordered | Paid + Ship => Shipped;
}
fsm_core::fsm! {
    machine 门;
\tstates 关闭, Opened;
\t关闭 + Push => Opend;
}
fsm_core::fsm! {
    machine Lamp;
    states Off, On;
    Off + Press -> On;
    On + Press => Off;
}
";

#[test]
fn errors_are_those_of_the_build_letter_for_letter() {
    let project = Project::with_library(&format!("{MISTAKES}{DOOR}"));
    let errors = |text: &str| {
        let mut errors = Vec::from_iter(
            text.split("\n\n")
                .filter(|it| it.starts_with("error") && it.contains("-->"))
                .map(|it| it.trim().to_owned()),
        );
        errors.sort();
        errors
    };
    let (built, listed) =
        (project.cargo("check --quiet"), project.fsm("list").failed_with(&["warning: `Opened` has no way out"]));
    assert_eq!(errors(&listed.errors).len(), 4);
    assert_eq!(errors(&listed.errors), errors(&built.errors));
    assert!(listed.out.contains("game::Door") && listed.out.lines().count() == 1);
    // A table is exported whatever is wrong with others.
    assert_eq!(project.fsm("export Door --format dot").errors, "");
    assert_eq!(project.fsm("export Order --format dot").failed_with(&["does not hold"]).out, "");
}

#[test]
fn a_mistake_in_a_part_is_shown_once_where_it_is() {
    let hosts = "fsm_core::fsm! { machine A; use P; }\nfsm_core::fsm! { machine B; use P; }";
    let project = Project::with_library(&format!("fsm_core::fsm! {{ part P; states X; X + Go => Y; }}\n{hosts}"));
    assert_eq!(project.fsm("list").failed_with(&["src/lib.rs:1:46"]).errors.matches("error").count(), 1);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_others_are_searched() {
    let project = Project::with_library(&format!("mod gone;\nmod latin;\nmod open;\nmod wrong;\n{DOOR}"));
    project.write("src/latin.rs", b"// caf\xe9\n");
    project.write("src/open.rs", "fn f() {\n");
    project.write("src/wrong.rs", "fn f() { let = 1; }\n");
    let pieces =
        ["cannot read src/gone.rs", "cannot read src/latin.rs", "UTF-8", "src/open.rs:1:8", "src/wrong.rs:1:14"];
    assert!(project.fsm("list").failed_with(&pieces).out.contains("game::Door"));
}

#[test]
fn deep_nesting_is_refused() {
    let project = Project::with_library(&format!("const X: u8 = {}1{};", "(".repeat(5_000), ")".repeat(5_000)));
    project.fsm("list").failed_with(&["nested more than 1000 deep"]);
}
