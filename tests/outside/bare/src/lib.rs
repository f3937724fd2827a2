//! This fails to build if anything in it needs `std` or an allocator.

#![no_std]

use core::time::Duration;

use fsm_core::saves::{AsEnums, explain};

fsm_core::fsm! {
    #[fsm(serde)]
    machine Heater;
    states Off, Heating(pulses: u32 = 0), Fault;

    Off + Switch => Heating;
    Heating + every(100ms) do *pulses += 1;
    Heating + after(5s) => Off;
    Heating + Overheat => push Fault;
    Fault + after(1s) => pop;
    Fault + Switch => defer for 5s;
}

/// Runs the heater for `millis`, through a save and a load, and returns its pulses.
#[unsafe(no_mangle)]
pub extern "C" fn pulses_after(millis: u64) -> u32 {
    let mut heater = Heater::new();
    heater.handle(HeaterEvent::Switch);
    let mut flash = [0; 128];
    let length = serde_json_core::to_slice(&HeaterEvent::Overheat, &mut flash).expect("the event fits");
    let (AsEnums::<HeaterEvent>(event), _) = serde_json_core::from_slice(&flash[..length]).expect("it is an event");
    heater.handle(event);
    let save = postcard::to_slice(&heater, &mut flash).expect("the save fits");
    let mut heater: Heater = explain(&mut postcard::Deserializer::from_bytes(save)).expect("it is a heater");
    heater.tick(Duration::from_millis(millis));
    heater.state_data().pulses.copied().unwrap_or(0)
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
