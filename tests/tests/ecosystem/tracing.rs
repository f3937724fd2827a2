use std::io::{Read, pipe};
use std::sync::Mutex;

struct NotDebug;

const FIRST_ROW: u32 = line!() + 6;
fsm_core::fsm! {
    #[fsm(trace)]
    machine Gun;
    states parallel Both { Trigger { Ready, Cooling }, Safety { On, Off } };
    events Fire(NotDebug), Flip, Click;
    Ready + Fire if self.is_in(GunState::Off) => Cooling raise Click;
    Cooling + after(1s) => Ready;
    On + Flip | Click => Off;
    Off + Flip => On;
}

/// What `code` traces.
pub fn traced(code: impl FnOnce()) -> String {
    let (mut reader, writer) = pipe().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).without_time();
    tracing::subscriber::with_default(subscriber.with_writer(Mutex::new(writer)).finish(), code);
    let mut log = String::new();
    reader.read_to_string(&mut log).unwrap();
    log
}

#[test]
fn each_row_and_each_rejection_is_one_event() {
    let log = traced(|| {
        let mut gun = Gun::new();
        gun.handle(GunEvent::Fire(NotDebug));
        gun.handle(GunEvent::Flip);
        gun.handle(GunEvent::Fire(NotDebug));
        gun.tick(crate::ms(1000));
    });
    let at = |row: u32| format!("file={:?} line={}", file!(), FIRST_ROW + row);
    let (fired, rejected) = (r#"DEBUG fsm: row fired machine="Gun""#, r#"DEBUG fsm: event rejected machine="Gun""#);
    let expected = [
        format!(r#"{rejected} from=Ready+On to=Ready+On trigger="Fire" reason=Guard raised=false"#),
        format!(r#"{fired} from=Ready+On to=Ready+Off trigger="Flip" {}"#, at(2)),
        format!(r#"{fired} from=Ready+Off to=Cooling+Off trigger="Fire" {}"#, at(0)),
        format!(r#"{rejected} from=Cooling+Off to=Cooling+Off trigger="Click" reason=NoRow raised=true"#),
        format!(r#"{fired} from=Cooling+Off to=Ready+Off trigger="after(1s)" {}"#, at(1)),
    ];
    assert_eq!(Vec::from_iter(log.lines()), expected);
}

#[test]
fn kept_events_and_moves_without_a_row_have_messages_of_their_own() {
    fsm_core::fsm! {
        #[fsm(trace, force, history = 1, defer = 1, allow(unused))]
        machine;
        states Air, Ground;
        Air + Jump => defer for 1s;
        Air + Duck => defer;
        Air + update raise Duck;
        Ground + Fall => Air;
    }
    let log = traced(|| {
        let mut machine = Machine::new();
        machine.handle(Event::Jump);
        machine.handle(Event::Jump);
        machine.tick(crate::ms(1000));
        machine.handle(Event::Duck);
        machine.force(State::Ground).unwrap();
        machine.back();
        machine.restart();
    });
    let expected = [
        r#"event deferred from=Air to=Air trigger="Jump""#,
        r#"deferred event replaced from=Air to=Air trigger="Jump""#,
        r#"event deferred from=Air to=Air trigger="Jump""#,
        r#"event rejected from=Air to=Air trigger="Duck" reason=QueueFull raised=true"#,
        r#"deferred event expired from=Air to=Air trigger="Jump""#,
        r#"event deferred from=Air to=Air trigger="Duck""#,
        "forced from=Air to=Ground",
        r#"deferred event dropped from=Ground to=Ground trigger="Duck""#,
        "went back from=Ground to=Air",
        "restarted from=Air to=Air",
    ];
    let log = log.replace("DEBUG fsm: ", "").replace(r#" machine="Machine""#, "");
    assert_eq!(Vec::from_iter(log.lines()), expected);
}
