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
        () => Busy({ pause("argument", log).await; a }),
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
        Offline + after(1s) => match pause("dial", log).await { () => Online };
        Job + done => match pause("send", log).await { () => Sent };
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
fn the_futures_of_a_deep_machine_are_send() {
    nested! {
        [A, B] [A + Go => B; B + after(1s) => Out; Out + Go => A;]
        Pa a Pb b Pc c Pd d Pe e Pf f Pg g Ph h Pi i Pj j Pk k Pl l
        Pm m Pn n Po o Pp p Pq q Pr r Ps s Pt t Pu u Pv v Pw w Px x
    }
    fn sent<T: Future + Send>(future: T) -> T::Output {
        pollster::block_on(future)
    }
    let mut deep = sent(Deep::new());
    assert!(sent(deep.handle(DeepEvent::Go)) && deep.state_data().x == Some(&1));
    assert!(sent(deep.tick(ms(1000))).fired() && deep.state() == DeepState::Out);
}
