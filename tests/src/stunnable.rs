//! A part that the `knight` program uses from another file and crate.

fsm_core::fsm! {
    pub part Stunnable;
    states Stunned;

    * + Hit => push Stunned;
    Stunned + Recover => pop;
}
