mod hidden {
    fsm_core::fsm! {
        /// A hit stuns its host for a moment.
        pub part Stunnable;
        states {
            /// Has a link that only [this crate](Lamp) can follow.
            ///
            /// ```
            /// assert_eq!(shelf::Lamp::new().state().name(), "Off");
            /// ```
            Stunned,
        }

        * + Hit => push Stunned;
        Stunned + after(500ms) => pop;
    }

    fsm_core::fsm! {
        /// Its page is inlined into another crate.
        pub machine Lamp;
        states Off, On;

        Off + Switch => On;
        On + Switch => Off;
    }
}

pub use hidden::{Lamp, Stunnable};
