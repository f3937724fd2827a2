//! The option `status`.

use std::time::Duration;

use fsm_core::fsm;

use crate::{Log, ms};

fsm! {
    #[fsm(status)]
    #[derive(Clone, Debug, PartialEq)]
    machine Order<T>(log: &mut Log);
    states Cart, Open(item: T) { Unpaid, parallel Paid(cents: u32) { Box { Packing(count: u8 = 0), Held }, Mail } },
        Check, final Gone;
    events Buy(T), Pay(u32), Hold, Leave;
    Cart + Buy(item) => Open(item);
    Unpaid + Pay(cents) => Paid(cents);
    Packing + Hold => push Held;
    Held + Hold => pop;
    Open + Leave => Check;
    Check + done => Gone;
    * + enter | exit do log.note("hook");
}

#[test]
fn a_status_has_the_data_of_a_state_and_its_ancestors_and_a_field_for_each_region() {
    let log = &mut Log::default();
    let mut order = Order::new(log);
    assert_eq!(order.status(), OrderStatusRef::Cart);
    order.handle(OrderEvent::Buy("hat"), log);
    assert_eq!(order.status(), OrderStatusRef::Unpaid { item: &"hat" });
    order.handle(OrderEvent::Pay(5), log);
    log.take();
    let (r#box, mail) = (OrderBoxStatus::Packing { count: 0 }, OrderMailStatus::Mail);
    let status = order.clone().into_status();
    assert_eq!(status, OrderStatus::Paid { item: "hat", cents: 5, r#box, mail });
    assert_eq!((Order::from_status(status), log.take()), (Ok(order), String::new()));
}

#[test]
fn a_status_that_only_push_leads_to_comes_back() {
    let held = OrderStatus::Paid { item: (), cents: 5, r#box: OrderBoxStatus::Held, mail: OrderMailStatus::Mail };
    assert_eq!(Order::from_status(held.clone()), Err(held));
}

#[test]
fn a_done_is_owed_where_no_machine_could_rest() {
    let mut order = Order::<()>::from_status(OrderStatus::Check).unwrap();
    assert_eq!(order.state(), OrderState::Check);
    order.handle(OrderEvent::Hold, &mut Log::default());
    assert_eq!(order.state(), OrderState::Gone);
}

#[test]
fn timers_go_on_from_the_elapsed_time() {
    fsm! {
        #[fsm(status)]
        machine(patience: Duration, log: &mut Log);
        states Waiting { Unpaid }, final Expired;
        Unpaid + after(10ms) do log.note("reminder");
        Unpaid + every(30ms) do log.note(self.elapsed().as_millis());
        Unpaid + after(2 ticks) do log.note("second tick");
        Waiting + after(patience) do log.note("impatient");
        Waiting + after(100ms) => Expired;
    }
    let log = &mut Log::default();
    let at = |millis| Machine::from_status(Status::Unpaid, ms(millis)).unwrap();
    let mut machine = at(40);
    assert_eq!((machine.elapsed(), machine.ticks(), machine.time_to_next_timer()), (ms(40), 0, Some(ms(0))));
    machine.tick(ms(20), ms(55), log);
    machine.tick(ms(39), ms(0), log);
    assert_eq!((log.take().as_str(), machine.state()), ("impatient, 60, 90, second tick", State::Unpaid));

    let mut machine = at(100);
    machine.tick(ms(0), ms(55), log);
    assert_eq!((log.take().as_str(), machine.state()), ("", State::Expired));
}

#[test]
fn the_smallest_machine_has_a_status_too() {
    fsm! {
        #[fsm(status)]
        machine;
        states Off, On;
        Off + Press => On;
        On + Press => Off;
    }
    let mut machine = Machine::from_status(Status::On).unwrap();
    machine.handle(Event::Press);
    assert_eq!((machine.status(), machine.into_status()), (StatusRef::Off, Status::Off));
}

#[test]
fn a_status_has_only_the_generics_of_its_data() {
    fsm! {
        #[fsm(status)]
        machine<T: From<U>, U, I: Iterator>;
        states Empty, Holding(value: T), final Ended(last: Option<I::Item>);
        events Put(U), End(I);
        Empty + Put(given) => Holding(given.into());
        Holding + End(items) => Ended(items.last());
    }
    type Cell = Machine<u32, u8, std::ops::Range<u8>>;
    let mut machine = Cell::new();
    machine.handle(Event::Put(3));
    let status: Status<u32, std::ops::Range<u8>> = machine.into_status();
    let Ok(mut machine) = Cell::from_status(status) else { panic!("no `push` leads there") };
    assert!(matches!(machine.status(), StatusRef::Holding { value: 3 }));
    machine.handle(Event::End(0..2));
    assert!(matches!(machine.status(), StatusRef::Ended { last: Some(1) }));
}
