//! A save knows a timer by the text of its trigger, and the first release spaced that text differently.

use std::time::Duration;

#[derive(PartialEq, PartialOrd)]
enum Size {
    Small,
    Big,
}

fn longest<const N: usize, T: Into<u64>>(times: [T; N]) -> Duration {
    Duration::from_secs(times.into_iter().map(Into::into).max().unwrap_or(0))
}

macro_rules! oven {
    ($sum:expr) => {
        fsm_core::fsm! {
            #[fsm(serde, allow(dead_end))]
            machine Oven(fired: &mut Vec<u8>, low: u32, high: u32);
            states Baking;
            Baking + after(longest([if Size::Small < Size::Big || high > 1 { 20_u8 } else { 1 }])) do fired.push(1);
            Baking + after(longest::<2, u32,>([low, high * 10,],),) do fired.push(2);
            Baking + after(longest([$sum * 8])) do fired.push(3);
            Baking + after([low].map(|time| -> Duration { longest([time * 25]) })[0]) do fired.push(4);
            Baking + every((low..=high).sum::<u32>() ticks) do fired.push(5);
        }
    };
}
oven!(2_u32 + 3);

/// That release wrote the save after `new` and one tick of 15 s.
#[test]
fn timers_keep_their_progress_however_their_text_was_spaced() {
    let saved = include_str!("golden/format-1-timer-keys.json");
    let (mut oven, fired): (Oven, _) = (serde_json::from_str(saved).unwrap(), &mut Vec::new());
    assert_eq!(oven.time_to_next_timer(), Some(Duration::from_secs(5)));
    assert_ne!(serde_json::to_value(&oven).unwrap(), serde_json::from_str::<serde_json::Value>(saved).unwrap());
    for (seconds, expected) in [(5, &[1][..]), (10, &[2]), (10, &[3]), (10, &[4, 5])] {
        oven.tick(Duration::from_secs(seconds), fired, 2, 3);
        assert_eq!(std::mem::take(fired), expected);
    }
}
