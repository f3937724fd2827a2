//! In a test binary of its own, since it replaces the allocator.

use std::fmt::Write;
use std::time::Duration;

use fsm_core::{Inbox, Keep, Timers};

fsm_core::fsm! {
    #[fsm(history = 4)]
    machine Busy(count: &mut u32);
    states parallel Both(total: u32 = 0) { Legs { Stand, Run(speed: u32), Hurt }, Gun { Ready, Cooling } };
    events Go(u32), Hit, Fire;
    Stand + Go(speed) => Run(speed) raise Fire;
    Run + after(30ms) => Stand do *total += speed;
    Legs + Hit => push Hurt;
    Hurt + after(2 ticks) => pop;
    Ready + Fire => Cooling;
    Cooling + every(7ms) if *total % 2 == 0 => Ready;
    Cooling + Fire => defer for 20ms;
    * + enter do *count += 1;
    * + transition(t) if let Some(state) = t.left().last() do *count += state.children().len() as u32;
}

struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

#[test]
fn a_busy_machine_and_its_exports_allocate_nothing() {
    let (mut count, mut written, dt) = (0, Length(0), Duration::from_millis(16));
    let measured = allocation_counter::measure(|| {
        let (mut busy, mut inbox, mut timers) = (Busy::new(&mut count), Inbox::<_, 4>::new(), Timers::<_, 1>::new());
        timers.every(dt * 9, ()).unwrap();
        for frame in 0..1_000 {
            let _ = inbox.post(BusyEvent::Go(frame * 2), Keep::Ticks(2));
            timers.advance(dt).for_each(|()| _ = inbox.request(BusyEvent::Hit));
            inbox
                .deliver(|event| busy.try_handle(event, &mut count).inspect_err(|it| write!(written, "{it}").unwrap()));
            inbox.tick(dt);
            busy.tick(dt, &mut count);
            written.0 += busy.stack().chain(busy.history()).count();
        }
        write!(written, "{}{}{}", Busy::TABLE.markdown(), Busy::TABLE.mermaid(), Busy::TABLE.dot()).unwrap();
    });
    assert!(count > 1_000 && written.0 > 1_000);
    assert_eq!(measured.count_total, 0);
    assert!(allocation_counter::measure(|| drop(std::hint::black_box(Box::new(1)))).count_total > 0);
}
