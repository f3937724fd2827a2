/// Types, functions and constants in scope that are named like `core`'s or like our private ones.
#[allow(dead_code, non_camel_case_types)]
pub mod in_scope {
    struct Option;
    struct Result;
    struct Duration;
    struct Iterator;
    struct M;
    struct Format;
    struct Step;
    struct bool;
    struct usize;
    struct str;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    mod core {}
    const TABLE: u8 = 1;
    const NEXT: u8 = 1;

    const fn pick() -> u8 {
        TABLE
    }

    ::renamed::fsm! {
        #[fsm(force, history = 1, serde, trace, explore, inspect)]
        pub machine;
        events Go(u8), Back;
        states parallel P { Left { A(n: u8 = pick()), B }, Right { C, D } };
        A + Go(m) if m > TABLE => push B do *n = pick() + NEXT;
        B + Back => pop;
        C + Go(m) if m > 0 => D raise Back;
        D + after(1s) => C;
    }
}

/// Parameters, data and bindings that are named like our variables, fields and methods.
pub mod variables {
    ::renamed::fsm! {
        #[fsm(force, history = 1, serde, trace, explore, inspect)]
        pub machine(machine: &mut u8, event: u8, queue: u8, dt: u8, state: u8, r#type: u8, holder: u8, name: u8);
        events Go(u8), Tell { payload: u8, event: u8, holder: u8, from: u8 }, Back;
        states {
            A(before: u8 = event, child: u8 = 0, stack: u8 = 0, data: u8 = 0, value: u8 = queue, r#loop: u8 = 0),
            B(生命: u8, generics: u8 = r#type),
            C,
        }
        A + Go(search) if search > state => B(before + child + stack + data + value + r#loop) do *machine += search;
        B + Tell { payload: picked, event, .. } => C do *machine = picked + event + holder + name + 生命 + generics;
        B + update(tick) if tick.is_zero() do *machine = dt;
        B + Go(saved) if saved > 0 => push C raise Back;
        C + Back => pop;
    }
}

/// States, tags and events that are named like the prelude, our types and our methods.
pub mod items {
    ::renamed::fsm! {
        #[fsm(clock, force, history = 1, serde)]
        pub machine;
        states Machine, State, Event, Typed, M, Option { Some, None }, Ok, Err, Error, Target, StateData(n: u8 = 0),
            站立;
        tag Group = Ok | Err;
        Machine + New => State;
        State + Handle => Event;
        Event + Tick => Typed;
        Typed + Self_ => M;
        M + Clone => Some;
        Some + Into => None;
        None + Type => Ok;
        Ok + Super => Err;
        Group + Deref => Error;
        Error + Fn => Target;
        Target + State => StateData;
        StateData + StateData => 站立;
        站立 + 跳 => Machine;
    }
}

/// Each visibility.
pub mod visibility {
    #[allow(clippy::redundant_pub_crate)]
    mod inner {
        ::renamed::fsm! {
            pub(crate) machine InCrate;
            states A(n: u8 = 0), final B;
            A + Go if *n > 0 => B;
            A + Go => A;
        }
        ::renamed::fsm! {
            pub(super) machine InParent;
            states A(n: u8 = 0), final B;
            A + Go if *n > 0 => B;
            A + Go => A;
        }
    }

    /// Uses both from outside their module.
    #[must_use]
    pub fn are_reachable() -> bool {
        let wrappers: (inner::in_crate::A, inner::in_parent::A) =
            (inner::InCrate::new_typed(), inner::InParent::new_typed());
        wrappers.0.state_data().n == wrappers.1.state_data().n
    }
}
