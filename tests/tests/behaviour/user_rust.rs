//! Rust that is easy to misread, and how generated code names the row that it holds.

use std::rc::Rc;

use fsm_core::fsm;

use crate::Log;

#[test]
#[allow(non_snake_case, non_upper_case_globals)]
fn letter_case_means_nothing() {
    struct Rect {
        Width: u32,
    }
    const least: u32 = 2;
    fsm! {
        #[allow(non_snake_case)]
        machine Box_(Shape: &Rect, log: &mut Log);
        states Idle(Count: u32 = 0), final Wide;
        events Add(u32), Pair(u32, u32), Go;
        Idle + Add(Amount) if Amount > 0 do *Count += Amount;
        Idle + Pair(ref First, Second @ least..) do log.note(First + Second + least);
        Idle + Go if Shape.Width + *Count > 2 => Wide do log.note(Shape.Width + Count);
    }
    let (rect, log) = (&Rect { Width: 1 }, &mut Log::default());
    let mut machine = Box_::new(rect, log);
    let events = [Box_Event::Go, Box_Event::Add(4), Box_Event::Pair(1, 1), Box_Event::Pair(1, 3), Box_Event::Go];
    assert_eq!(events.map(|event| machine.handle(event, rect, log)), [false, true, false, true, true]);
    assert_eq!(log.take(), "6, 5");
}

#[test]
fn a_cast_ends_where_its_type_does() {
    trait Pair<A, B> {}
    impl Pair<u8, u8> for () {}
    fn twice(n: u8) -> u8 {
        n * 2
    }
    fsm! {
        states Idle, final Set(function: fn(u8) -> u8, pair: Rc<dyn Pair<u8, u8>>, is_small: bool);
        Idle + Go => Set(twice as fn(u8) -> u8, Rc::new(()) as Rc<dyn Pair<u8, u8>>, twice(1) as u16 <= 2);
    }
    let mut machine = Machine::new();
    machine.handle(Event::Go);
    let data = machine.state_data();
    assert_eq!((data.function.unwrap()(4), Rc::strong_count(data.pair.unwrap()), data.is_small), (8, 1, Some(&true)));
}

#[test]
fn nested_functions_and_macros_have_their_own_self_and_await() {
    macro_rules! later {
        ($work:expr) => {
            pollster::block_on(async { $work })
        };
    }
    fsm! {
        machine Nest(log: &mut Log);
        states Idle, final Done;
        Idle + Go if later!(async { true }.await) => Done do {
            struct Own(u8);
            impl Own {
                fn previous(&self) -> u8 {
                    self.0
                }
                async fn get(&self) -> u8 {
                    async { self.previous() }.await
                }
            }
            log.note(pollster::block_on(Own(3).get()));
        };
    }
    let log = &mut Log::default();
    Nest::new(log).handle(NestEvent::Go, log);
    assert_eq!(log.take(), "3");
}

#[test]
fn code_is_shown_as_rustfmt_spaces_it() {
    #[derive(PartialEq, PartialOrd)]
    enum Size {
        Big,
    }
    #[rustfmt::skip]
    fsm! {
        machine Text(s: &Size, k: u8);
        states Idle, final Done;
        Idle + Go if Size::Big<*s||k>1 => Done do drop(Vec::<u8>::from([k,]));
    }
    assert!(Text::default().handle(TextEvent::Go, &Size::Big, 2));
    let row = Text::TABLE.rows().next().unwrap();
    assert_eq!(row.to_string(), "Idle + Go if Size::Big < *s || k > 1 => Done do drop(Vec::<u8>::from([k]))");
}

#[test]
fn a_function_is_named_for_its_row() {
    fsm! {
        machine Hero(log: &mut Log);
        states Idle, final InAir;
        Idle + exit do log.note(std::any::type_name_of_val(&|| ()));
        Idle + Jump => InAir do log.note(std::any::type_name_of_val(&|| ()));
    }
    let log = &mut Log::default();
    Hero::new(log).handle(HeroEvent::Jump, log);
    assert!(
        log.0[0].contains("hero_row_1_idle_on_exit") && log.0[1].contains("hero_row_2_idle_on_jump"),
        "{:?}",
        log.0
    );
}
