fsm_core::fsm! {
    #[cfg_attr(feature = "inspect", fsm(inspect))]
    machine Safe;
    events Enter(#[fsm(no_inspect)] u32);
    states Locked(#[fsm(no_inspect)] code: u32 = 4711), final Open;

    Locked + Enter(given) if given == *code => Open;
}

/// Exits with 0 if the safe opens, and the inspector is absent or starts. It adds 2 if that is not supported.
fn main() -> std::process::ExitCode {
    let mut safe = Safe::new();
    #[cfg(feature = "inspect")]
    let status = {
        safe.inspect_as("safe");
        match fsm_core::inspect::start_at(([127, 0, 0, 1], 0)) {
            Ok(_) => 0,
            Err(error) if error.kind() == std::io::ErrorKind::Unsupported => 2,
            Err(error) => panic!("{error}"),
        }
    };
    #[cfg(not(feature = "inspect"))]
    let status = 0;
    (status + u8::from(!safe.handle(SafeEvent::Enter(4711)))).into()
}
