use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use fsm_core::fsm;

use crate::ms;

/// Waits for one more poll.
async fn pause(at: &'static str, log: &mut Vec<&'static str>) {
    log.push(at);
    let mut has_waited = false;
    poll_fn(|cx| {
        cx.waker().wake_by_ref();
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

fsm! {
    async machine Client(token: &Arc<()>, log: &mut Vec<&'static str>);
    states Idle(a: Arc<()> = token.clone()), Busy(a: Arc<()>, b: () = pause("default", log).await), final Done;
    events Send(&str), Sent;
    Idle + Send(text) if !text.is_empty() => match pause("scrutinee", log).await {
        () => Busy({
            pause("argument", log).await;
            a
        }),
    } do pause("action", log).await raise Sent;
    Idle + exit do pause("exit", log).await;
    Busy + enter do pause("enter", log).await;
    Busy + Sent do pause("raised", log).await;
    Busy + after(5ms) => Done do pause("timer", log).await;
}

const AWAITS: [&str; 7] = ["scrutinee", "exit", "argument", "action", "default", "enter", "raised"];

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn both_forms_are_send() {
    let task = tokio::spawn(async {
        let (token, log) = (&Arc::new(()), &mut Vec::new());
        let mut client = Client::new(token, log).await;
        assert!(client.can(&ClientEvent::Send("hi"), token, log));
        assert!(client.handle(ClientEvent::Send(&String::from("hi")), token, log).await);
        client.restart(token, &mut Vec::new()).await;
        client.stop(token, &mut Vec::new()).await;
        let busy: client::Busy = Client::new_typed(token, log).await.send("hi", token, log).await.unwrap();
        assert!(busy.tick(ms(5), token, log).await.is_finished());
        log.clone()
    });
    assert_eq!(task.await.unwrap(), [&AWAITS[..], &AWAITS, &["timer"]].concat());
}

#[test]
fn dropping_the_future_at_any_await_leaves_it_valid_or_poisoned() {
    for (index, place) in AWAITS.into_iter().enumerate() {
        let (token, log) = (&Arc::new(()), &mut Vec::new());
        let mut client = pollster::block_on(Client::new(token, log));
        {
            let mut call = pin!(client.handle(ClientEvent::Send("hi"), token, log));
            assert!((0..=index).all(|_| call.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()));
        }
        assert_eq!(log.last(), Some(&place));
        match place {
            "scrutinee" => assert_eq!(client.state(), ClientState::Idle),
            "raised" => assert_eq!(client.state(), ClientState::Busy),
            _ => assert!(client.is_poisoned(), "{place}"),
        }
        drop(client);
        assert_eq!(Arc::strong_count(token), 1, "{place}");
    }
}

#[test]
fn a_timer_or_done_whose_scrutinee_was_cancelled_is_tried_again() {
    fsm! {
        async machine(log: &mut Vec<&'static str>);
        states Job { Offline, final Online }, final Sent;
        Offline + after(1s) => match pause("dial", log).await {
            () => Online,
        };
        Job + done => match pause("send", log).await {
            () => Sent,
        };
    }
    let (log, context) = (&mut Vec::new(), &mut Context::from_waker(Waker::noop()));
    let mut machine = Machine::default();
    for (polls, dt, state) in [(1, 1000, State::Offline), (2, 0, State::Online)] {
        let mut call = Box::pin(machine.tick(ms(dt), log));
        assert!((0..polls).all(|_| call.as_mut().poll(context).is_pending()));
        drop(call);
        assert_eq!((machine.state(), machine.time_to_next_timer()), (state, Some(ms(0))));
    }
    pollster::block_on(machine.tick(ms(0), log));
    assert_eq!((machine.state(), &log[..]), (State::Sent, &["dial", "dial", "send", "send"][..]));
}

/// Puts `A` and `B` inside one more parent for each pair of names.
macro_rules! nested {
    ([$($states:tt)*] [$($rows:tt)*] $parent:ident $datum:ident $($rest:tt)*) => {
        nested! {
            [$parent($datum: u8 = 0) { $($states)* }]
            [$($rows)* $parent + enter | exit do *$datum += 1;]
            $($rest)*
        }
    };
    ([$($states:tt)*] [$($rows:tt)*]) => {
        fsm! { async machine Deep; states $($states)*, Out; $($rows)* }
    };
}

#[test]
fn the_futures_of_the_deepest_machine_are_send() {
    nested! {
        [A, B] [A + Go => B; B + after(1s) => Out; Out + Go => A;]
        P0 d0 P1 d1 P2 d2 P3 d3 P4 d4 P5 d5 P6 d6 P7 d7 P8 d8 P9 d9 P10 d10 P11 d11 P12 d12
        P13 d13 P14 d14 P15 d15 P16 d16 P17 d17 P18 d18 P19 d19 P20 d20 P21 d21 P22 d22 P23 d23 P24 d24 P25 d25
        P26 d26 P27 d27 P28 d28 P29 d29 P30 d30 P31 d31 P32 d32 P33 d33 P34 d34 P35 d35 P36 d36 P37 d37 P38 d38
        P39 d39 P40 d40 P41 d41 P42 d42 P43 d43 P44 d44 P45 d45 P46 d46 P47 d47 P48 d48 P49 d49 P50 d50 P51 d51
        P52 d52 P53 d53 P54 d54 P55 d55 P56 d56 P57 d57 P58 d58 P59 d59 P60 d60 P61 d61 P62 d62
    }
    fn sent<T: Future + Send>(future: T) -> T::Output {
        pollster::block_on(future)
    }
    let mut deep = sent(Deep::new());
    assert!(sent(deep.handle(DeepEvent::Go)) && deep.state_data().d0 == Some(&1));
    assert!(sent(deep.tick(ms(1000))).fired() && deep.state() == DeepState::Out);
}

fsm! {
    async machine Gate(log: &mut Vec<&'static str>);
    error std::num::ParseIntError;
    states Shut, Idle, final Run(id: u8);
    // A `Cell` is `Send` but not `Sync`.
    events Go(String), Wake(std::cell::Cell<u8>), Check(u8);
    Shut + Go => defer;
    Shut + Wake => Idle;
    Idle + Check(n) try {
        pause("allows", log).await;
        n > 0
    } => Run(n);
    Idle + Go(text) if let Some(first) = text.chars().next() try let id = {
        pause("attempt", log).await;
        text.parse()?
    } => Run(id) do {
        pause("action", log).await;
        assert_eq!(first, '4')
    };
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_row_waits_for_its_attempt_and_the_future_is_send() {
    let task = tokio::spawn(async {
        let log = &mut Vec::new();
        let mut gate = Gate::new(log).await?;
        gate.handle(GateEvent::Wake(0.into()), log).await?;
        assert!(!gate.handle(GateEvent::Check(0), log).await?);
        assert!(gate.handle(GateEvent::Go("x".into()), log).await.is_err());
        let shut = Gate::new_typed(log).await?;
        let shut: gate::Shut = shut.go("42".into(), log).await.unwrap();
        let gate = Gate::from(shut.wake(0.into(), log).await.unwrap());
        Ok::<_, std::num::ParseIntError>((gate.state_data().id.copied(), log.join(" ")))
    });
    assert_eq!(task.await.unwrap(), Ok((Some(42), "allows attempt attempt action".into())));
}

#[test]
fn a_kept_event_stays_if_the_future_is_dropped_in_its_attempt() {
    let log = &mut Vec::new();
    let mut gate = pollster::block_on(Gate::new(log)).unwrap();
    pollster::block_on(gate.handle(GateEvent::Go("42".into()), log)).unwrap();
    {
        let call = pin!(gate.handle(GateEvent::Wake(0.into()), log));
        assert!(call.poll(&mut Context::from_waker(Waker::noop())).is_pending());
    }
    assert_eq!((gate.state(), Vec::from_iter(gate.deferred())), (GateState::Idle, vec!["Go"]));
    pollster::block_on(gate.handle(GateEvent::Check(1), log)).unwrap();
    assert_eq!(gate.state_data().id, Some(&42));
}

#[tokio::test]
async fn code_that_awaits_runs_in_order_with_code_that_does_not() {
    macro_rules! pauses {
        ($log:ident) => {
            pause("in a macro", $log).await
        };
    }
    fsm! {
        async machine InRows(log: &mut Vec<&'static str>);
        states A, B(n: u8 = 1);
        A + Go => B do pause("action", log).await raise Back;
        B + Back => A do log.push("raised");
        A + Hide do pauses!(log);
        B + enter do log.push("enter");
    }
    fsm! {
        async machine InTimes(log: &mut Vec<&'static str>);
        states A, B;
        A + Go => B do log.push("action");
        B + after({
            pause("time", log).await;
            ms(5)
        }) => A;
    }
    fsm! {
        #[fsm(force)]
        async machine Nowhere(log: &mut Vec<&'static str>);
        states A, B;
        A + Go => B do {
            log.push("action");
            return;
        };
        B + after(5ms) => A do log.push("timer");
    }
    let log = &mut Vec::new();
    InRows::new_typed(log).await.go(log).await.hide(log).await;
    assert_eq!(std::mem::take(log), ["action", "enter", "raised", "in a macro"]);
    InTimes::new_typed(log).await.go(log).await;
    assert_eq!(std::mem::take(log), ["action", "time"]);

    // A call does nothing until it is polled.
    drop(Nowhere::new_typed(log).await.go(log));
    assert!(log.is_empty());
    Nowhere::new_typed(log).await.go(log).await.tick(ms(5), log).await;
    assert_eq!(*log, ["action", "timer"]);
}
