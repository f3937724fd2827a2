//! Code in a table can borrow as the same code could by hand.

use std::cell::RefCell;

use fsm_core::fsm;

use crate::{Log, panic_of};

/// Says when it is dropped. It is neither `Copy` nor `Clone`.
struct Loud<'a>(&'static str, &'a RefCell<Log>);

impl Drop for Loud<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().note(format!("drop {}", self.0));
    }
}

#[test]
fn a_scrutinee_borrows_one_datum_while_hooks_and_arms_use_others() {
    fsm! {
        #[fsm(history = 1)]
        machine Guard(log: &mut Log);
        states Awake(alerts: u32 = 0) { Idle(target: Option<u32> = Some(7), seen: u32 = 1), Chase(id: u32) };
        Idle + Peek => match target {
            Some(t) => stay do *seen += *t,
            None => stay,
        };
        Idle + Look => match target {
            Some(t) => Chase(seen + *t) do *alerts += 1,
            None => stay,
        };
        Chase + Lost => Idle;
        Idle + exit if *seen > 0 do log.note(format!("{} saw {seen} of {alerts}", self.state()));
        Chase + exit do log.note("gave up");
    }
    let log = &mut Log::default();
    let mut guard = Guard::new(log);
    guard.handle(GuardEvent::Peek, log);
    guard.handle(GuardEvent::Look, log);
    assert_eq!(log.take(), "Idle saw 8 of 0");
    assert_eq!((guard.state_data().id, guard.state_data().alerts), (Some(&15), Some(&1)));
}

#[test]
fn a_scrutinee_and_a_hook_read_the_same_parameter() {
    fsm! {
        machine Picker(items: &mut Vec<String>, log: &mut Log);
        states Idle, final Holding(length: usize);
        Idle + Count => match items.first() {
            Some(first) => stay do log.note(items.len() + first.len()),
            None => stay,
        };
        Idle + Pick => match items.last() {
            Some(last) => Holding(last.len()) do items.clear(),
            None => stay,
        };
        * + exit if !items.is_empty() do log.note(format!("left with {}", items.len()));
    }
    let (items, log) = (&mut vec!["ab".to_owned(), "cde".to_owned()], &mut Log::default());
    let mut picker = Picker::new(items, log);
    picker.handle(PickerEvent::Count, items, log);
    picker.handle(PickerEvent::Pick, items, log);
    assert_eq!((log.take().as_str(), picker.state_data().length, items.len()), ("4, left with 2", Some(&3), 0));
}

#[test]
fn a_parameter_that_the_scrutinee_moves_is_still_there_for_the_arm() {
    fn next(mut from: impl Iterator<Item = u8>) -> Option<u8> {
        from.next()
    }
    fsm! {
        machine Reader(bytes: &mut std::ops::Range<u8>);
        states Idle, final Read(both: (u8, Option<u8>));
        Idle + Go => match next(bytes) {
            Some(first) => Read((first, bytes.next())),
            None => stay,
        };
        Idle + exit do bytes.start += 1;
    }
    let bytes = &mut (0..9);
    let mut reader = Reader::new(bytes);
    reader.handle(ReaderEvent::Go, bytes);
    assert_eq!(reader.state_data().both, Some(&(0, Some(2))));
}

#[test]
fn an_arm_takes_one_datum_while_the_scrutinee_borrows_another() {
    fsm! {
        machine Quest<'a>(log: &'a RefCell<Log>, panics: bool);
        states Out(map: Loud<'a> = Loud("map", log)) {
            Search(
                clues: RefCell<Vec<u8>> = vec![3].into(),
                key: Loud<'a> = Loud("key", log),
                torch: Loud<'a> = Loud("torch", log),
            ),
        }, final Found(item: Loud<'a>, clue: u8);
        Search + Wait => match {
            assert!(!panics);
            clues.borrow().len()
        } {
            0 => Found(key, 0),
            _ => stay,
        };
        Search + Dig => match clues.borrow().first() {
            Some(clue) => Found(key, *clue),
            None => stay,
        };
        Search | Out + exit do log.borrow_mut().note("exit");
    }
    let log = &RefCell::default();
    let mut quest = Quest::new(log, false);
    quest.handle(QuestEvent::Wait, log, false);
    panic_of(|| quest.handle(QuestEvent::Wait, log, true));
    assert_eq!(
        (quest.is_poisoned(), quest.state_data().key.unwrap().0, log.borrow_mut().take().as_str()),
        (false, "key", "")
    );

    quest.handle(QuestEvent::Dig, log, false);
    assert_eq!(log.borrow_mut().take(), "exit, exit, drop torch, drop map");
    assert_eq!((quest.state_data().item.unwrap().0, quest.state_data().clue), ("key", Some(&3)));
}

#[test]
fn the_action_owns_the_datum_that_the_target_s_value_borrowed() {
    fsm! {
        machine Mail(sent: &mut Vec<Vec<u8>>);
        states Draft(text: Vec<u8> = vec![4, 5]), final Sent(first: u8);
        Draft + Send => match text.first() {
            Some(first) => Sent(*first) do sent.push(text),
            None => stay do text.push(0),
        };
    }
    let sent = &mut Vec::new();
    let mut mail = Mail::new(sent);
    mail.handle(MailEvent::Send, sent);
    assert_eq!((mail.state_data().first, &sent[..]), (Some(&4), &[vec![4, 5]][..]));
}

#[test]
fn a_borrowing_arm_leaves_regions_and_discards_saved_states() {
    fsm! {
        async machine Menus<T: std::fmt::Display + Copy>(log: &mut Log, tag: T);
        states Open {
            parallel Page(name: Option<String> = None) { Left(x: u8 = 1), Right { Up, Down } },
            Shut(length: usize = 0),
        }, final Gone;
        events Name(&str), Close, Bye, Flip, Back;
        Page + Name(text) => push Page(Some(text.to_owned()));
        Page + Back => pop;
        Up + Flip => Down;
        Page + Close => match name.as_deref() {
            Some(text) => Shut(text.len()),
            None => history Open,
        };
        Shut + Bye => Gone;
        Page + exit do log.note(format!("{tag} {}", name.as_deref().unwrap_or("first")));
        Left + exit do log.note(x);
        Down + exit do async { log.note("down") }.await;
    }
    let log = &mut Log::default();
    pollster::block_on(async {
        let mut menus = Menus::new(log, '#').await;
        for event in [MenusEvent::Flip, MenusEvent::Name("second"), MenusEvent::Close] {
            assert!(menus.handle(event, log, '#').await);
        }
        assert_eq!(menus.state_data().length, Some(&6));
    });
    assert_eq!(log.take(), "1, # second, down, 1, # first");
}

#[test]
fn a_pattern_looks_into_a_mutable_payload() {
    struct Point {
        x: u8,
    }
    struct Handle<'a>(&'a mut Point);
    fsm! {
        #[fsm(allow(dead_end))]
        machine;
        states Idle;
        events Set(&mut Point), Cap(u8, &mut Point), Maybe(Option<&mut Point>), Held(Handle<'_>);
        Idle + Set(Point { x }) do *x = 1;
        Idle + Cap(most, Point { x }) if *x > most do *x = most;
        Idle + Maybe(Some(Point { x })) if *x == 0 do *x = 9;
        Idle + Held(Handle(Point { x })) do *x += 1;
    }
    let (mut machine, point) = (Machine::new(), &mut Point { x: 5 });
    assert!(machine.handle(Event::Set(point)) && point.x == 1);
    assert!(!machine.handle(Event::Cap(3, point)) && machine.handle(Event::Cap(0, point)) && point.x == 0);
    assert!(machine.handle(Event::Maybe(Some(point))) && machine.handle(Event::Held(Handle(point))) && point.x == 10);
}

#[test]
fn a_raised_event_borrows_a_parameter() {
    fsm! {
        machine Greeter(name: &str, title: Option<&str>, log: &mut Log);
        states Talk { Idle, final Said }, final Gone;
        events Greet, Say(&str);
        Idle + Greet => match title {
            Some(title) => stay raise Say(title),
            None => stay,
        } raise Say(name);
        Idle + Say("bye") => Said;
        Talk + Say(text) do log.note(text);
        Talk + done => Gone;
        Idle + enter raise Say(&name[..1]);
    }
    let (log, said) = (&mut Log::default(), String::from("bye"));
    let mut greeter = Greeter::new("Ann", None, log);
    greeter.handle(GreeterEvent::Greet, &String::from("Ann"), Some(&String::from("Dr")), log);
    assert_eq!(log.take(), "A, Dr, Ann");
    greeter.handle(GreeterEvent::Say(&said), "Ann", None, log);
    // The event that comes back outlives the parameter.
    let rejected = greeter.try_handle(GreeterEvent::Say(&said), &String::from("Ann"), None, log).unwrap_err();
    assert_eq!(rejected.event.name(), "Say");
}

#[test]
fn an_arm_reads_the_data_that_it_leaves_while_a_binding_borrows_from_it() {
    fsm! {
        machine(log: &mut Log);
        states Deck(cards: Vec<u8> = vec![7, 8], name: String = "red".into()), Dealt(top: u8, rest: Vec<u8>);
        Deck + Deal => match cards.first() {
            Some(top) => Dealt(*top, cards),
            None => stay,
        };
        Deck + Copy => match cards.last() {
            Some(last) => Dealt(cards.len() as u8, vec![*last]),
            None => stay,
        };
        Deck + Show => match cards.first() {
            Some(top) => Deck do log.note(format!("{cards:?} {top}")),
            None => stay,
        };
        Deck + Name => match name.strip_prefix('r') {
            Some(end) => Deck do log.note(end),
            None => stay,
        };
        Deck + exit do log.note(format!("{name} {:?}", cards));
        Dealt + Back => Deck;
    }
    let log = &mut Log::default();
    let mut machine = Machine::new(log);
    assert!(machine.handle(Event::Show, log) && machine.handle(Event::Name, log));
    assert_eq!(log.take(), "red [7, 8], [7, 8] 7, red [7, 8], ed");
    for (event, top, rest) in [(Event::Deal, 7, vec![7, 8]), (Event::Copy, 2, vec![8])] {
        machine.handle(event, log);
        assert_eq!((machine.state_data().top, machine.state_data().rest), (Some(&top), Some(&rest)));
        machine.handle(Event::Back, log);
    }
}

#[test]
fn hooks_that_cannot_run_or_read_another_field_leave_a_borrow_alone() {
    struct World {
        bag: Vec<u8>,
        exits: u8,
    }
    impl World {
        fn top(&mut self) -> Option<&mut u8> {
            self.bag.last_mut()
        }
    }
    fsm! {
        machine(world: &mut World, log: &mut Log);
        states Out { Quiet, Loud }, Talk, Pause, Shop;
        Out except Loud + Go => match world.top() {
            Some(top) => Talk do *top += 1,
            None => Loud,
        };
        Talk + Escape => push Pause;
        Pause + Escape => pop;
        Talk + Go => Shop;
        Shop + Go => match world.bag.first_mut() {
            Some(first) => Out do *first *= 10,
            None => stay,
        };
        Loud + Hush => Quiet;
        Loud | Talk + exit do world.exits += 1;
        #[allow(unused_parens)]
        Shop + exit if (world.exits == 1) do log.note("first visit");
    }
    let (world, log, mut machine) = (&mut World { bag: vec![1], exits: 0 }, &mut Log::default(), Machine::default());
    assert!((0..6).all(|_| machine.handle(Event::Go, world, log)));
    assert_eq!((world.bag[0], world.exits, log.take().as_str()), (210, 2, "first visit"));
}

#[test]
fn an_arm_that_borrows_can_move_deep_inside_its_source() {
    fsm! {
        machine(log: &mut Log);
        states Game(names: Vec<String> = vec!["ada".into()]) { Level(depth: u8 = 2) { Room(door: u8 = 3), Hall } };
        Game + Call => match names.first() {
            Some(name) => Hall do log.note(name),
            None => stay,
        };
        Hall + Back => Room;
        Room + exit do log.note(*depth * *door);
    }
    let log = &mut Log::default();
    assert!(Machine::new(log).handle(Event::Call, log));
    assert_eq!(log.take(), "6, ada");
}

#[test]
fn each_source_of_a_row_that_borrows_runs_its_own_exit_hook() {
    fsm! {
        machine(names: &mut Vec<String>, log: &mut Log);
        states Left, Right, final Gone;
        Left + Turn => Right;
        Left | Right + Call => match names.first() {
            Some(name) => Gone do log.note(name),
            None => stay,
        };
        Left + exit do log.note("left");
        Right + exit do log.note("right");
    }
    let (names, log, mut machine) = (&mut vec!["ada".to_owned()], &mut Log::default(), Machine::default());
    assert!(machine.handle(Event::Turn, names, log) && machine.handle(Event::Call, names, log));
    assert_eq!(log.take(), "left, right, ada");
}

#[test]
fn an_action_can_store_a_mutable_reference_from_its_payload() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Plain<'a>(out: &mut Vec<&'a mut u8>);
        error ();
        events Give(&'a mut u8), Check(&'a mut u8);
        states A;
        A + Give(byte) do out.push(byte);
        A + Check(byte) do {
            out.push(byte);
            out.first().ok_or(())?
        };
    }
    fsm! {
        #[fsm(allow(dead_end))]
        async machine Awaited<'a>(out: &mut Vec<&'a mut u8>);
        events Give(&'a mut u8);
        states A;
        A + Give(byte) do out.push(byte);
    }
    let ([mut a, mut b, mut c], mut out) = ([1, 2, 3], Vec::new());
    assert_eq!(Plain::default().handle(PlainEvent::Give(&mut a), &mut out), Ok(true));
    assert_eq!(Plain::default().handle(PlainEvent::Check(&mut b), &mut out), Ok(true));
    assert!(pollster::block_on(Awaited::default().handle(AwaitedEvent::Give(&mut c), &mut out)));
    assert_eq!(out, [&1, &2, &3]);
}
