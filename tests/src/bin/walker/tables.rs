//! Machines whose every piece of code tells the `Dice` that it runs, by the text that the handbook shows for it.

use std::cell::RefCell;

pub struct Dice {
    pub random: RefCell<fastrand::Rng>,
    /// Each text, with the button that stands for its result. An action has none, unless it can fail.
    pub log: RefCell<Vec<(String, &'static str)>>,
}

impl Dice {
    fn roll(&self, text: String, buttons: &[&'static str]) -> &'static str {
        let button = buttons[self.random.borrow_mut().usize(..buttons.len())];
        self.log.borrow_mut().push((text, button));
        button
    }

    fn ran(&self, number: u8) {
        self.roll(format!("w.ran({number})"), &[""]);
    }

    fn holds(&self, number: u8) -> bool {
        self.roll(format!("w.holds({number})"), &["Yes", "No"]) == "Yes"
    }

    fn arm(&self, number: u8) -> usize {
        self.roll(format!("w.arm({number})"), &["0", "1", "_"]).parse().unwrap_or(2)
    }

    fn passes(&self, number: u8) -> Result<bool, ()> {
        let button = self.roll(format!("w.passes({number})?"), &["Yes", "Yes", "No", "It gives an error"]);
        (button != "It gives an error").then_some(button == "Yes").ok_or(())
    }

    fn risk(&self, number: u8) -> Result<(), ()> {
        let button = self.roll(format!("w.risk({number})?"), &["It succeeds", "It succeeds", "It gives an error"]);
        (button == "It succeeds").then_some(()).ok_or(())
    }
}

fsm_core::fsm! {
    part Blow(w: &Dice);
    states Windup, Strike, final Over;

    Windup + after(101ms) => Strike do w.ran(1);
    Strike + enter | resume do w.ran(2);
    Strike + exit | suspend do w.ran(3);
    Strike + every(37ms) if w.holds(4) => Over;
}

fsm_core::fsm! {
    /// Regions, a stack, history, a part, `match` and `done`.
    #[fsm(stack = 2)]
    pub machine Boss(w: &Dice);
    events See, Hit, Pause, Roar, Sleep;
    states {
        parallel Awake {
            Legs { Idle, Bite, Stunned },
            Mood { Calm, Angry { Loud, Quiet } },
        },
        Asleep,
    }

    Legs + Hit if w.holds(10) => push Stunned do w.ran(11);
    Stunned + after(211ms) => pop;
    Stunned + See => Idle do w.ran(12);
    use Blow(w) as Bite;
    Idle + See => match w.arm(13) {
        0 => Bite do w.ran(14),
        1 => stay raise Roar,
        _ => Idle,
    } do w.ran(15);
    Bite + done if w.holds(16) => Bite;
    Bite + done => Idle raise Roar;

    Calm + Hit | Roar => history Angry do w.ran(20);
    Loud + Roar if w.holds(21) => Quiet;
    Angry + tick if w.holds(22) => Calm;
    Angry + update do w.ran(23);
    Awake + Sleep => Asleep do w.ran(24);
    Asleep + Pause | Hit => deep history Awake;

    Awake | Legs | Angry + enter do w.ran(30);
    Awake | Mood | Angry | Stunned + exit do w.ran(31);
    Idle | Loud + enter if w.holds(32) do w.ran(33);
    Idle + suspend | resume do w.ran(34);
    * + transition do w.ran(35);
}

fsm_core::fsm! {
    /// Errors, and events that are rejected or kept.
    #[fsm(defer = 2, allow(late_error))]
    pub machine Link(w: &Dice);
    error ();
    events Dial, Ack, Send, Ping, Flush, Drop;
    states Down, Dialing, Up;

    Down + Dial try w.passes(1)? => Dialing;
    Down + Send if w.holds(2) => reject;
    Down | Dialing + Send => defer;
    Dialing + Ping => defer for 53ms;
    Dialing + Ack => Up do w.risk(3)? raise Flush;
    Dialing + after(307ms) => Down do w.ran(4);
    Up + Send try w.passes(5)? do w.risk(6)?;
    Up + Ping if w.holds(7) do w.ran(8);
    Up + Flush do w.ran(9);
    * + Drop => Down;
    Up + enter | exit do w.risk(10)?;
}
