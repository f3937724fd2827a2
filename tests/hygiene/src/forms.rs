::renamed::fsm! {
    pub machine Packed;
    states Idle, Run;
    Idle + Go => Run;
    * + Halt => Idle
}

::renamed::fsm! {
    pub machine Grid(count: &mut u32);
    states A, B, C, D, E, F, G, H, I, J, final K;
    A + Go => B; B + Go => C; C + Go => D; D + Go => E; E + Go => F; F + Go => G; G + Go => H; H + Go => I;
    I + Go => J; J + Go => K;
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
    everything!(#[fsm(force, history = 2, serde, trace, inspect)] pub async machine);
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
    #[fsm(serde, inspect)]
    #[derive(Clone, Debug)]
    pub machine Cache<'a, T: ::core::clone::Clone, const N: usize, W>(out: &mut W) where W: ::core::iter::Extend<T>;
    events Put(T), Name(&'a str), Flush;
    states Empty, Full(value: T, name: &'a str = "");
    * + Put(new) if N > 0 => Full(new);
    Full + Name(new) do *name = new;
    Full + Flush => Empty do out.extend([value]);
}
