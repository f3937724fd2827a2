use ::core::option::Option::{self, None, Some};
use ::core::result::Result::{self, Err, Ok};
use ::core::time::Duration;

/// A payload with a name.
#[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
pub struct Blow(pub u32);

const fn checked(value: u32) -> Result<Option<u32>, u8> {
    if value == 0 { Err(0) } else { Ok(value.checked_sub(2)) }
}

::renamed::fsm! {
    /// Every stage, without `async`.
    pub part Guarding(total: &mut u32, limit: &u32, patience: Duration);
    error u8;
    states Up(count: u32 = *limit, last: Option<Blow> = None), Down { Low, final Out };
    events Strike(Blow), Word { text: &str }, Wait, Echo(u32);
    tag Either = Up | Low;

    Up + Strike(Blow(force)) if let Some(left) = limit.checked_sub(force) try let Some(more) = checked(left)?
        => Up(more + count, last) raise Echo(left);
    Up + Strike(blow) if self.is_in(GuardingGroup::Either) do *last = Some(blow);
    Up + Word { text } => match checked(*total)? {
        Some(n) if text.is_empty() => Up(n),
        Some(_) => stay,
        None => Down,
    };
    Low + Wait => defer for patience;
    Low + Echo(_) => reject(3);
    Low + after(patience) => Out;
    * + update(dt) if !self.just_entered() do *total += dt.subsec_millis();
}

::renamed::fsm! {
    /// The same within a part that awaits.
    pub async part Waiting(total: &mut u32);
    error u8;
    states Inner;
    use Guarding(total, &7, 1s) as Inner;
    Inner + Wait if let Some(n) = total.checked_add(1) try ::core::future::ready(n > 1).await => Inner
        do *total = ::core::future::ready(n).await;
    Inner + Echo(a) if let Some(b) = a.checked_add(*total) try let Some(c) = b.checked_add(*total)
        => match c.checked_sub(*total) {
            Some(d) => Inner do *total = d + b,
            None => stay do *total = c,
        };
    Inner + enter | exit do *total += 1;
}

::renamed::fsm! {
    /// A host.
    pub async machine Sentry(total: &mut u32);
    error u64;
    use Waiting(total);
}

::renamed::fsm! {
    part Private(total: &mut u32);
    states On(mark: Option<Blow> = None), Off;
    On + Flip => Off do *total += 1;
    Off + Flip => On;
}

::renamed::fsm! {
    /// A public host of a private part.
    #[fsm(drive, status, trace, explore, inspect, force, history = 2)]
    #[derive(::core::clone::Clone, ::core::fmt::Debug)]
    pub machine Lamp(total: &mut u32);
    #[cfg(not(target_os = "none"))]
    use Private(total);
}

::renamed::fsm! {
    /// It has no states, and no host.
    pub part Idle;
    * + Nudge => stay;
}
