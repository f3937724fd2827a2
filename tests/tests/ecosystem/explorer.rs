//! `fsm_core::explore`.

use std::cell::Cell;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_core::explore::{Explorer, Extent, Report, changes};
use fsm_core::fsm;

const FRAME: Duration = Duration::from_millis(100);

fn complaint(assertion: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(assertion)).unwrap_err().downcast().unwrap()
}

fn rust(report: &Report) -> &str {
    &report.failure().unwrap().rust
}

fn unreached(report: &Report) -> Vec<&str> {
    report.unreached_states().iter().chain(report.unreached_rows()).map(|it| &*it.text).collect()
}

const GUN_LINE: u32 = line!();
fsm! {
    #[fsm(explore)]
    machine Gun(ammo: &mut u8);
    states Ready, Cooling, Jammed;

    Ready + Fire if *ammo > 9 => Jammed;
    Ready + Fire => Cooling do *ammo -= 1;
    Ready + Reload do *ammo = 2;
    Cooling + after(300ms) => Ready;
    Jammed + Reload => Ready;
}

fn gun() -> Explorer<'static, Gun, u8> {
    Explorer::new(|| 2, Gun::new).events(GunEvent::ALL).ticks([FRAME])
}

#[test]
fn a_broken_invariant_gives_a_shortest_run_that_can_be_pasted() {
    let (report, line) = (gun().invariant(|_, ammo| *ammo > 0).search(), line!());
    let failure = report.failure().unwrap();
    assert_eq!(failure.message, format!("the invariant at {}:{line} does not hold", file!()));
    let expected = "\
// From a new `machine`, `ammo`: Ready
machine.handle(GunEvent::Fire, &mut ammo); // Cooling
for _ in 0..2 { machine.tick(Duration::from_millis(100), &mut ammo); } // Cooling
machine.tick(Duration::from_millis(100), &mut ammo); // Ready
machine.handle(GunEvent::Fire, &mut ammo); // Cooling
";
    assert_eq!((&*failure.rust, failure.steps, report.extent()), (expected, 5, Extent::Failure));
    for assertion in [Report::assert_proved, Report::assert_no_failure, Report::assert_covered] {
        assert!(complaint(|| _ = assertion(&report)).ends_with(expected));
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_an_action_is_a_failure_with_its_place() {
    let report = gun().search();
    let failure = report.failure().unwrap();
    let place = format!("{}:{}", file!(), GUN_LINE + 7);
    assert_eq!(failure.message, format!("the last step panics at {place}: attempt to subtract with overflow"));
    assert!(failure.steps == 9 && failure.rust.ends_with("(GunEvent::Fire, &mut ammo); // panics\n"));
}

#[test]
fn an_invariant_can_assert_and_is_checked_at_the_start() {
    let report = gun().invariant(|gun, _| assert_ne!(gun.state(), GunState::Ready, "too soon")).search();
    let failure = report.failure().unwrap();
    assert!(failure.steps == 0 && failure.message.contains("too soon"), "{report}");
}

#[test]
fn what_no_run_reaches_is_listed_with_its_place() {
    let report = gun().depth(5).search();
    assert_eq!(unreached(&report), ["Jammed", "Ready + Fire if *ammo > 9 => Jammed", "Jammed + Reload => Ready"]);
    let text = complaint(|| _ = report.assert_covered());
    assert!(text.contains(&format!("{}:{}: Jammed\n", file!(), GUN_LINE + 4)), "{text}");
    assert!(text.contains(&format!("{}:{}: Jammed + Reload", file!(), GUN_LINE + 10)), "{text}");
    report.assert_covered_except(&["Jammed", "Ready + Fire", "Jammed + Reload"]);
    assert!(complaint(|| _ = report.assert_covered_except(&["Jammed", "Ready + Fire"])).contains("Jammed + Reload"));
    let stale = ["Jammed", "Ready + Fire", "Jammed + Reload", "Cooling"];
    assert!(complaint(|| _ = report.assert_covered_except(&stale)).starts_with("`Cooling` has been reached"));
}

#[test]
fn what_an_invariant_does_with_a_clone_is_not_reached() {
    let report = gun().depth(1).invariant(|gun, _| _ = gun.clone().handle(GunEvent::Fire, &mut 10)).search();
    assert_eq!(unreached(&report)[..2], ["Jammed", "Ready + Fire if *ammo > 9 => Jammed"]);
}

#[test]
fn runs_end_before_what_is_assumed_not_to_happen() {
    let careful = || gun().assume(|_, ammo| *ammo > 0).invariant(|_, ammo| *ammo > 0);
    assert_eq!(careful().search().assert_proved().visited(), 2 + 3);
    assert!(careful().search().to_string().starts_with("`Gun` does not fail in any situation, given its `assume`;"));
    careful().limit(1_000).walk().assert_no_failure();
}

#[test]
fn a_search_that_is_cut_short_is_no_proof() {
    let untimed = || Explorer::new(|| 2, Gun::new).events([GunEvent::Reload]);
    let harmless = || untimed().ticks([]).changes(changes!(|ammo| *ammo = (*ammo + 1) % 8));
    let whole = harmless().limit(8).search();
    assert_eq!((whole.assert_proved().visited(), whole.extent()), (8, Extent::Complete));
    for (report, extent) in [
        (harmless().limit(7).search(), Extent::Limit),
        (harmless().depth(3).search(), Extent::Depth),
        (untimed().search(), Extent::NoTicks),
    ] {
        assert_eq!(report.assert_no_failure().extent(), extent);
        assert!(complaint(|| _ = report.assert_proved()).contains("NOT a proof"));
    }
    assert!(
        complaint(|| _ = harmless().limit(1_000).walk().assert_proved()).contains("5 random walks from the seed 0")
    );
}

fsm! {
    #[fsm(explore)]
    machine Bow;
    states Idle, Drawn, Loosed;

    Idle + Press => Drawn;
    Drawn + Release if self.ticks() >= 3 => Loosed;
    Drawn | Loosed + Release => Idle;
}

fn bow() -> Explorer<'static, Bow, ()> {
    Explorer::new(|| (), |()| Bow::new()).events(BowEvent::ALL).ticks([FRAME])
}

#[test]
fn a_clock_that_a_guard_reads_is_followed_to_the_horizon() {
    let report = bow().search();
    assert!(matches!(report.assert_covered().extent(), Extent::Horizon { state: "Drawn", ticks: 256, .. }));
    // `Loosed` shares a row with `Drawn`, but not the one that reads.
    assert_eq!(bow().horizon(3).search().assert_proved().assert_covered().visited(), 1 + 4 + 1);
}

#[test]
fn so_is_one_that_only_an_invariant_reads() {
    let report =
        bow().horizon(50).invariant(|bow, ()| !bow.is_in(BowState::Loosed) || bow.elapsed() < 7 * FRAME).search();
    assert_eq!(report.failure().unwrap().steps, 1 + 3 + 1 + 7);
}

#[derive(Clone, Debug, PartialEq)]
struct Point {
    x: f32,
}

#[derive(Clone, Copy, Debug, Hash)]
enum Key {
    Up,
}

fsm! {
    #[fsm(explore, stack = 1, history = 1)]
    #[derive(Clone)]
    machine Editor;
    states Edit(zoom: f32 = 0.0, at: Point = Point { x: 0.0 }) { First, Second }, Help, Away;
    #[derive(Clone)]
    events Zoom, Move, Next, Ask, Back, Leave;

    Edit + Zoom do *zoom = (*zoom + 0.5) % 1.0;
    Edit + Move do at.x = (at.x + 1.0) % 3.0;
    First + Next => Second;
    Edit + Ask => push Help;
    Help + Back => pop;
    Edit + Leave => Away;
    Away + Back => history Edit;
}

#[test]
fn floats_debug_text_saved_states_and_history_all_tell_situations_apart() {
    use EditorEvent::{Ask, Back, Leave, Move, Next, Zoom};
    let editor = |events: &[EditorEvent]| Explorer::new(|| (), |()| Editor::new()).events(events.to_vec()).search();
    assert_eq!(editor(&[Zoom, Move]).assert_proved().visited(), 2 * 3);
    assert_eq!(editor(&[Zoom, Move, Ask]).assert_proved().visited(), 2 * 2 * 3);
    // Each leaf with each `previous()` that it can have, and `Second` with each record.
    assert_eq!(editor(&[Next, Leave, Back]).assert_proved().visited(), 2 + 2 + 2);
}

struct Socket;

fsm! {
    #[fsm(explore, defer = 2, allow(dead_end))]
    #[derive(Clone)]
    async machine Line(wire: &mut impl Write, capacity: usize, greeting: &str, sent: &mut [u8]);
    error &'static str;
    states Boot, Down, Up;
    #[derive(Clone)]
    events Open, Send(u8), Ping, Note { text: String, key: Option<Key>, after: Duration, bytes: Vec<u8>, from: &str };

    Boot + done => Down;
    Boot + exit do sent[0] = 0;
    Down + Open try wire.write_str(greeting).map_err(|_| "no wire")? => Up;
    Down + Send => defer;
    Down + Ping => defer for 2 ticks;
    Down + Note => reject("down");
    Up + Send(byte) do {
        std::future::ready(()).await;
        if usize::from(byte) > capacity {
            return Err("too large");
        }
        sent[0] = byte;
    };
    Up + Ping => stay;
    Up + enter if capacity == 0 do sent[0] = 9;
}

type LineContext = (String, usize, &'static str, Box<[u8]>);

fn line() -> Explorer<'static, Line, LineContext> {
    let start = |(wire, capacity, greeting, sent): &mut LineContext| {
        pollster::block_on(Line::new(wire, *capacity, greeting, sent)).unwrap()
    };
    Explorer::new(|| (String::new(), 1, "hi", Box::from([0])), start)
}

#[test]
fn it_drives_async_machines_with_errors_and_kept_events() {
    use LineEvent::{Open, Ping, Send};
    let report = line().events([Open, Send(1), Send(2)]).ticks([]).search();
    // Down with up to two kept. Up with what was sent last, and what an error has left kept.
    assert_eq!(report.assert_proved().visited(), 7 + 2 + 2);
    let rest = ["Down + Ping => defer for 2 ticks", "Down + Note => reject(\"down\")", "Up + Ping => stay"];
    assert_eq!(unreached(&report), [&rest[..], &["Up + enter if capacity == 0 do sent[0] = 9"]].concat());
    assert_eq!(line().events([Ping]).ticks([FRAME]).search().assert_proved().visited(), 3);

    let report = line().events([Open, Send(2)]).forbid_errors().search();
    assert_eq!(report.failure().unwrap().message, "the last step returns the error \"too large\"");
    let last = "let _ = machine.handle(LineEvent::Send(2), &mut wire, capacity, greeting, &mut *sent).await;";
    assert!(rust(&report).ends_with(&format!("{last} // Up; Err(\"too large\")\n")), "{report}");
}

#[test]
fn payloads_are_written_as_rust() {
    let (text, after) = ("a \"b\"".to_owned(), Duration::from_micros(1_500));
    let note = LineEvent::Note { text, key: Some(Key::Up), after, bytes: vec![1, 2], from: "me" };
    let expected = concat!(
        r#"LineEvent::Note { text: "a \"b\"".to_owned(), key: Some(Key::Up), "#,
        r#"after: Duration::new(0, 1500000), bytes: vec![1, 2], from: "me" }"#
    );
    let report = line().events([note]).forbid_errors().search();
    assert!(rust(&report).contains(expected), "{report}");
}

fsm! {
    #[fsm(explore)]
    machine Vault(panel: &mut Panel, alarm: &Cell<bool>);
    states Locked(right: u8 = 0), Open(socket: Socket);

    Locked + A if *right == 2 && panel.has_power => Open(Socket) do alarm.set(true);
    Locked + A if *right == 0 do *right = 1;
    Locked + B if *right == 1 do *right = 2;
    Locked + A | B | C => Locked;
    Open + C => Locked do _ = socket;
}

#[derive(Default)]
struct Panel {
    has_power: bool,
}

#[test]
fn walks_need_neither_clone_nor_hash_and_shrink_what_fails() {
    let walk = |seed| {
        Explorer::new(<(Panel, Cell<bool>)>::default, |(panel, alarm)| Vault::new(panel, alarm))
            .events(VaultEvent::ALL)
            .changes(changes!(|(panel, _)| panel.has_power ^= true))
            .invariant(|_, (_, alarm)| !alarm.get())
            .seed(seed)
            .walk()
    };
    for seed in 0..20 {
        let report = walk(seed);
        assert!(
            report.failure().unwrap().steps == 4 && rust(&report).contains("\npanel.has_power ^= true; //"),
            "{report}"
        );
        assert_eq!(report.to_string(), walk(seed).to_string());
    }
}

fsm! {
    #[fsm(explore, allow(dead_end))]
    machine Scale(left: &mut (u8, u8), right: u8);
    states Level;

    Level + Weigh do left.1 = right;
}

/// Checks that `$change` is written as `$pasted`, and that this has the same effect.
macro_rules! check_change {
    ($left:ident, $right:ident; [$($change:tt)*] => $($pasted:tt)*) => {{
        let report = Explorer::new(|| ((0, 0), 0), |(left, right)| Scale::new(left, *right))
            .changes(changes!($($change)*))
            .invariant(|_, (left, right)| left.0 + right != 2)
            .search();
        let line = rust(&report).lines().nth(1).unwrap().replace(' ', "");
        assert_eq!(line, stringify!($($pasted)*).replace([' ', '\n'], "") + "//Level");
        #[allow(unused_mut)]
        let (mut $left, mut $right) = ((0_u8, 0_u8), 0_u8);
        $($pasted)*
        assert_eq!($left.0 + $right, 2);
    }};
}

#[test]
fn changes_are_written_for_variables_named_as_the_parameters() {
    check_change!(left, right; [|(left, right)| left.0 = 2] => left.0 = 2;);
    check_change!(left, right; [|(a, b)| *b = 2] => { let b = &mut right; *b = 2; });
    check_change!(left, right; [|(right, left)| right.0 = *left + 2] =>
        { let (right, left) = (&mut left, &mut right); right.0 = *left + 2; });
    check_change!(left, right; [|both| both.1 = 2] => (left, right) =
        { let mut all = (left, right); { #[allow(unused_variables)] let both = &mut all; both.1 = 2; } all };);
}

#[derive(Clone)]
struct Opaque;

fsm! {
    #[fsm(explore)]
    #[derive(Clone)]
    machine Slot<T: Clone + std::hash::Hash>;
    states Empty, Full(value: T), Sealed(lid: Opaque);
    #[derive(Clone)]
    events Put(T), Seal;

    * + Put(new) => Full(new);
    Full + Seal => Sealed(Opaque);
}

#[test]
fn generic_data_is_hashed_and_what_cannot_be_compared_is_refused() {
    let slot = || Explorer::new(|| (), |()| Slot::<char>::new()).events(['a', 'b'].map(SlotEvent::Put));
    assert_eq!(slot().search().assert_proved().visited(), 3);
    assert!(complaint(|| _ = slot().events([SlotEvent::Seal]).search()).contains("Opaque`, which is neither"));
}
