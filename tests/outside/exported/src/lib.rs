//! Each private module has some of its items exported, and the others get no page.

mod only_the_machine {
    fsm_core::fsm! {
        pub machine Machine;
        states A, P { B, C }, D;
        tag Inner = B | C;

        A + Go => P;
        B + Stop => A;
        P + Stop => D;
        B + Next => C;
        D + Back => history P;
        Inner + after(1s) => D;
    }
}

macro_rules! door {
    ($module:ident, $name:ident) => {
        mod $module {
            fsm_core::fsm! {
                #[fsm(status, drive)]
                pub machine $name;
                states Shut(locks: u8 = 0), Ajar { Opening, Open };

                Shut + Push => Ajar;
                Opening + after(1s) => Open;
                Opening + Push => defer;
                Ajar + Pull if self.ticks() > 1 => Shut;
            }
        }
    };
}

door!(by_glob, Gate);
door!(only_the_enums, Hatch);
door!(only_a_wrapper, Flap);
door!(only_the_wrappers, Lid);
door!(renamed, Portal);

mod with_parts {
    fsm_core::fsm! {
        part Blinking;
        states Bright, Dark;

        Bright + after(1s) => Dark;
        Dark + after(1s) => Bright;
    }

    fsm_core::fsm! {
        pub machine Guard;
        states Awake { Patrol, Alert };

        use shelf::Stunnable() in Awake;
        use Blinking() as Alert;
        Patrol + See => Alert;
        Alert + Calm => Patrol;
    }
}

/// Comments with blocks and links.
pub mod commented {
    /// What the comments link to.
    pub struct Key;

    fsm_core::fsm! {
        pub machine Safe;
        events {
            /// Turns the handle.
            ///
            /// 1. first
            /// 2. second
            Turn(u8),
        }
        states {
            /// Needs a [key](Key) to become [open](Self::Open).
            ///
            /// # Example
            ///
            /// ```
            /// assert_eq!(exported::commented::Safe::new().state().name(), "Locked");
            /// ```
            Locked,
            Open,
        }
        /// Any state at all.
        ///
        /// > quoted
        tag Anywhere = Locked | Open;

        /// One paragraph.
        ///
        /// - item a
        /// - item b | c
        ///
        /// ```
        /// let listing: NoDoctest = turn();
        /// ```
        Locked + Turn(7) => Open;
        Anywhere + Turn(_) => Locked;
    }
}

pub use by_glob::*;
pub use only_a_wrapper::flap::Shut;
pub use only_the_enums::{HatchEvent, HatchGroup, HatchState, HatchStatus, HatchTyped};
pub use only_the_machine::Machine;
pub use only_the_wrappers::lid;
pub use renamed::{Portal as Arch, PortalState as ArchState};
pub use shelf::Lamp;
pub use with_parts::Guard;
