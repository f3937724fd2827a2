use fsm_core::{Inner, fsm};

use crate::{Log, panic_of};

fsm! {
    machine Attack(log: &mut Log);
    states Strike, final Over;
    Strike + enter do log.note("on");
    Strike + exit do log.note("off");
    Strike + End => Over;
}

fsm! {
    machine Slime(log: &mut Log);
    states Bite(attack: Inner<Attack> = Inner::new(Attack::new(log))), Stunned, final Dead;
    Bite + exit do attack.take().stop(log);
    Bite + Again => Bite;
    Bite + Stun => push Stunned;
    Stunned + Wake => pop;
    * + Hit => Dead;
}

#[test]
fn an_inner_machine_is_stopped_however_its_state_is_left() {
    use SlimeEvent::{Again, Hit, Stun, Wake};
    for (events, expected) in
        [(&[Hit][..], "on, off"), (&[Again], "on, off, on, off"), (&[Stun, Hit], "on, off"), (&[Stun, Wake], "on, off")]
    {
        let log = &mut Log::default();
        let mut slime = Slime::new(log);
        assert!(events.iter().all(|&event| slime.handle(event, log)));
        slime.stop(log);
        assert_eq!(log.take(), expected, "{events:?}");
    }
}

#[test]
fn a_use_after_it_was_taken_says_so() {
    let mut attack = Inner::new(Attack::new(&mut Log::default()));
    assert_eq!(attack.take().state(), AttackState::Strike);
    assert!(panic_of(|| attack.state()).contains("has been taken"));
}
