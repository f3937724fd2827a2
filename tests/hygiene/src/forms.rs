::renamed::fsm! {
    pub machine Packed;
    states Idle, Run;
    Idle + Go => Run;
    * + Halt => Idle;
}

::renamed::fsm! {
    pub machine Grid(count: &mut u32);
    states A, B, C, D, E, F, G, H, I, J, final K;
    A + Go => B;
    B + Go => C;
    C + Go => D;
    D + Go => E;
    E + Go => F;
    F + Go => G;
    G + Go => H;
    H + Go => I;
    I + Go => J;
    J + Go => K;
    B + enter do *count += 1;
}

::renamed::fsm! {
    pub machine Named;
    states Off, On;
    events Key(u8), Say(u8, &str), At { x: u8, label: &str };
    Off + Key(_key) | Say(volume, text) | At { x, label: name } => On;
    Off | On + Key => Off;
}

::renamed::fsm! {
    pub machine NoEvents;
    states Dark, Lit;
    Dark + after(1s) => Lit;
    Lit + after(3 ticks) => Dark;
}

::renamed::fsm! {
    pub machine NoRows;
    states final Only;
}

/// What the machines below act on.
#[derive(Clone, Copy)]
pub struct Body {
    /// Hit points.
    pub hp: u32,
}

macro_rules! everything {
    ($($head:tt)*) => {
        ::renamed::fsm! {
            $($head)*(body: &mut Body, limit: u32, label: &str);
            events Down, Hit(u32), Say { text: &str }, Fire, Recoil, Leave, Return;
            states {
                parallel Alive(hp: u32 = body.hp) {
                    Moves { Stand, Crouch(charge: f32 = 0.0), Knockback, final Spent },
                    Gun { Ready, Cooling(time: ::core::time::Duration = ::core::time::Duration::MAX), final Empty },
                },
                Away,
                final Dead(by: u32),
            }
            tag Low = Crouch | Knockback;
            Moves except Knockback + Hit(damage) if damage >= *hp => Dead(damage);
            Moves + Hit(damage) => push Knockback do *hp -= damage;
            Knockback + after(500ms) => pop;
            Stand + Down => match body.hp { 0 => Spent, n if n > limit => Crouch, _ => stay raise Recoil };
            Crouch + update(dt) do *charge += dt.as_secs_f32();
            Low + tick if self.ticks() > limit => Stand;
            Ready + Say { text } if text == label => Empty;
            Ready + Fire => Cooling(::core::time::Duration::from_millis(300)) raise Recoil;
            Cooling + every(*time) if self.is_in(Group::Low) => Ready;
            Stand + Recoil do body.hp += 1;
            Gun + Hit(damage) do body.hp += damage;
            Cooling + after(1s) => match time.as_secs() { 0 => Cooling(time), _ => stay raise Recoil };
            #[fsm(allow(spent))]
            Alive + done => match *hp { 0 => stay, _ => Dead(hp + ::core::line!()) };
            Alive + Leave => Away;
            Away + Return => deep history Alive;
            * + enter | resume do body.hp += 1;
            Moves + exit if self.previous().is_some() do body.hp -= 1;
        }
    };
}

/// Every feature of the language.
pub mod everything {
    use super::Body;
    everything!(#[fsm(force, history = 2, svg)] #[derive(Clone, Debug, PartialEq)] pub machine);
}

/// The same with every option, awaited.
pub mod awaited {
    use super::Body;
    everything!(#[fsm(force, history = 2, serde, trace, explore, inspect)] pub async machine);
}

/// A private machine that is never used.
mod unused {
    use super::Body;
    everything!(
        #[fsm(history = 1)]
        machine
    );
}

::renamed::fsm! {
    #[fsm(serde, explore, inspect)]
    #[derive(Clone, Debug)]
    pub machine Cache<'a, T: ::core::clone::Clone, const N: usize, W>(out: &mut W) where W: ::core::iter::Extend<T>;
    events Put(T), Name(&'a str), Flush;
    states Empty, Full(value: T, name: &'a str = "");
    * + Put(new) if N > 0 => Full(new);
    Full + Name(new) do *name = new;
    Full + Flush => Empty do out.extend([value]);
}

const fn checked(value: u32) -> ::core::result::Result<u32, u8> {
    if value > 0 { ::core::result::Result::Ok(value) } else { ::core::result::Result::Err(1) }
}

macro_rules! in_and_out {
    ($($head:tt)*) => {
        ::renamed::fsm! {
            $($head)*(body: &mut Body, label: &str);
            error u16;
            events Go(u32), Hit { by: u32 }, Jump, Say(&str), Pause;
            states {
                Boot,
                parallel Alive(hp: u32 = 9) { Legs { Stand, Run(speed: u32), Held }, Gun { Ready, Cooling } },
                final Dead,
            }
            Boot + done if let ::core::option::Option::Some(hp) = body.hp.checked_sub(1) && hp > 0 => Alive(hp);
            Boot + done try super::checked(body.hp)? > 1 => Dead;
            Boot + Say(text) if text == label => reject(1_u8);
            Boot + Say => reject;
            Boot + * => defer;
            Stand + Go(mut speed) try { speed += 1; speed > *hp } => Run(speed);
            Stand + Hit { by } try let left = super::checked(by)? => Run(left) do *hp += self.ticks();
            Run + Go(speed) => defer for speed ticks;
            Run + Jump => defer for 100ms;
            Run + tick(dt) if let ::core::option::Option::Some(rest) = dt.checked_div(*speed) && rest.is_zero()
                => Stand;
            Run + after(1s) => match super::checked(*speed)? { 1 => Stand, _ => stay raise Jump };
            Stand + Pause => push Held;
            Held + every(::core::time::Duration::from_secs(1)) try let 0 = super::checked(*hp)? => pop;
            Ready + Go(speed) try body.hp += speed => Cooling;
            Cooling + Jump => Ready;
            Cooling + Say(text) => reject(if text.is_empty() { 1_u16 } else { 2 });
            Cooling + exit if let 1 = *hp try let more = super::checked(body.hp)? do *hp += more raise Pause;
            * + enter do body.hp = super::checked(body.hp)?;
            * + transition(t) if t.enters(Group::Gun) do body.hp += 1;
        }
    };
}

/// Conditions that bind, errors, kept events and a status.
pub mod in_and_out {
    use super::Body;
    in_and_out!(#[fsm(force, history = 2, status)] #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub machine);
}

/// The same with every option, awaited.
pub mod in_and_out_awaited {
    use super::Body;
    in_and_out!(#[fsm(force, history = 2, status, serde, trace, explore, inspect)] pub async machine);
}

::renamed::fsm! {
    #[fsm(drive, status, serde)]
    #[derive(Clone, Debug)]
    pub machine Queue<'a, I: ::core::iter::Iterator>(out: &mut impl ::core::iter::Extend<I::Item>, ready: bool);
    events Put(I::Item), Name(&'a str), Flip;
    states Shut, Open(name: &'a str = "");
    Open + Put(item) if ready do out.extend([item]);
    Open + Name(new) do *name = new;
    Shut + Flip => Open;
    Open + Flip => Shut;
    * + * => defer;
}
