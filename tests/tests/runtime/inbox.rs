use std::time::Duration;

use fsm_core::{Inbox, Keep};
use proptest::prelude::*;

const ROOM: usize = 5;

/// An event, and the millisecond and the tick at which it expires.
struct Pending {
    event: u8,
    is_once: bool,
    until: (u64, u32),
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn it_is_a_list_with_deadlines(steps in prop::collection::vec((0..11_usize, any::<u8>()), 0..80)) {
        let (mut inbox, mut model, mut now) = (Inbox::<u8, ROOM>::new(), Vec::<Pending>::new(), (0, 0));
        for (step, event) in steps {
            let (length, never) = (event % 4 + 1, (u64::MAX, u32::MAX));
            match step {
                0..4 => {
                    let (keep, until) = [
                        (Keep::Once, never),
                        (Keep::Forever, never),
                        (Keep::For(Duration::from_millis(length.into())), (now.0 + u64::from(length), never.1)),
                        (Keep::Ticks(length.into()), (never.0, now.1 + u32::from(length))),
                    ][step];
                    assert_eq!(inbox.post(event, keep).is_ok(), model.len() < ROOM);
                    model.push(Pending { event, is_once: step == 0, until });
                    model.truncate(ROOM);
                }
                4 => {
                    model.push(Pending { event, is_once: true, until: never });
                    assert_eq!(inbox.request(event), (model.len() > ROOM).then(|| model.remove(0).event));
                }
                5 => assert_eq!(inbox.take_last(), model.drain(..).next_back().map(|it| it.event)),
                6 | 7 => {
                    let (accepts, mut offered) = (|offer: u8| offer % 3 == event % 3, Vec::new());
                    let accepted = inbox.deliver(|offer| {
                        offered.push(offer);
                        accepts(offer).then_some(()).ok_or(offer)
                    });
                    assert!(model.iter().map(|it| it.event).eq(offered));
                    assert_eq!(accepted, model.iter().filter(|it| accepts(it.event)).count());
                    model.retain(|it| !accepts(it.event) && !it.is_once);
                }
                8 => {
                    // Each event that is taken changes which ones are taken next.
                    let (mut key, mut offered) = (event % 3, Vec::new());
                    let accepted = inbox.deliver_in_order(|offer| {
                        offered.push(offer);
                        (offer % 3 == key).then(|| key = offer / 3 % 3).ok_or(offer)
                    });
                    let (mut key, mut expected, mut next, mut taken) = (event % 3, Vec::new(), 0, 0);
                    while let Some(&Pending { event: offer, is_once, .. }) = model.get(next) {
                        expected.push(offer);
                        if offer % 3 == key {
                            model.remove(next);
                            (key, next, taken) = (offer / 3 % 3, 0, taken + 1);
                        } else if is_once {
                            model.remove(next);
                        } else {
                            next += 1;
                        }
                    }
                    assert_eq!((offered, accepted), (expected, taken));
                }
                _ => {
                    now = (now.0 + u64::from(event % 3), now.1 + 1);
                    inbox.tick(Duration::from_millis((event % 3).into()));
                    model.retain(|it| now.0 < it.until.0 && now.1 < it.until.1);
                }
            }
            assert!(inbox.iter().eq(model.iter().map(|it| &it.event)));
        }
    }
}
