//! What the inspector adds to a frame of 10,000 machines, and its memory over time.
//!
//! The argument is the number of minutes to run at 60 frames a second. A thread polls as the page does.

use std::time::{Duration, Instant};

use fastrand::Rng;

const MACHINES: usize = 10_000;
const FRAME: Duration = Duration::from_micros(16_667);

macro_rules! crowd {
    ($module:ident, $($option:ident)?) => {
        mod $module {
            fsm_core::fsm! {
                #[fsm($($option)?)]
                pub machine Guard;
                states Patrol, Fighting(hp: u32 = 3) { Chase, Attack }, Flee;
                Patrol + See => Chase;
                Chase + after(1s) => Attack;
                Attack + after(500ms) => Chase;
                Fighting + See if *hp == 0 => Flee;
                Fighting + See do *hp -= 1;
                Flee + after(3s) => Patrol;
            }

            /// Each machine gets about one event a second.
            pub fn frame(guards: &mut [Guard], rng: &mut super::Rng) {
                for guard in guards {
                    if rng.u8(..60) == 0 {
                        guard.handle(GuardEvent::See);
                    }
                    guard.tick(super::FRAME);
                }
            }
        }
    };
}
crowd!(plain,);
crowd!(watched, inspect);

fn poll_forever(url: &str) {
    #[derive(Default, serde::Deserialize)]
    struct Answer {
        run: String,
        now: u64,
    }

    let mut last = Answer::default();
    loop {
        let query = [("run", &*last.run), ("since", &*last.now.to_string()), ("machines", "1"), ("follow", "77")];
        let mut response = ureq::get(format!("{url}poll")).query_pairs(query).call().unwrap();
        // A page would hold the answer in another process.
        last = serde_json::from_reader(std::io::BufReader::new(response.body_mut().as_reader())).unwrap();
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn main() {
    let minutes: u32 = std::env::args().nth(1).map_or(10, |it| it.parse().expect("usage: watched [MINUTES]"));
    let url = fsm_core::inspect::start_at(([127, 0, 0, 1], 0)).unwrap().to_string();
    let poller = std::thread::spawn(move || poll_forever(&url));
    let mut plain = (Vec::from_iter((0..MACHINES).map(|_| plain::Guard::new())), Rng::with_seed(1));
    let mut watched = (Vec::from_iter((0..MACHINES).map(|_| watched::Guard::new())), Rng::with_seed(1));
    println!("| Minute | Plain frame | Watched frame | Added, 99th percentile | Memory |\n|{}", " --- |".repeat(5));
    for minute in 1..=minutes {
        let mut times = [(); 3].map(|()| Vec::new());
        for _ in 0..60 * 60 {
            let began = Instant::now();
            plain::frame(&mut plain.0, &mut plain.1);
            let first = began.elapsed();
            watched::frame(&mut watched.0, &mut watched.1);
            let second = began.elapsed() - first;
            times.iter_mut().zip([first, second, second.saturating_sub(first)]).for_each(|(all, time)| all.push(time));
            std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        }
        assert!(
            !poller.is_finished() && plain.0.iter().zip(&watched.0).all(|(a, b)| a.state().name() == b.state().name())
        );
        times.iter_mut().for_each(|all| all.sort());
        let [plain, watched, added] =
            [(0, 50), (1, 50), (2, 99)].map(|(it, percent)| times[it][36 * percent].as_secs_f64() * 1e3);
        let megabytes = memory_stats::memory_stats().expect("the system reports memory").physical_mem as f64 / 1e6;
        println!("| {minute} | {plain:.2} ms | {watched:.2} ms | {added:.2} ms | {megabytes:.1} MB |");
    }
}
