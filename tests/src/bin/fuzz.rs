//! Any text gives an expansion or an error at a token. See `docs/testing.md` for the command.

#![no_main]

use fsm_compiler::Reader;
use fsm_tests::program::{DIVIDER, Program};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut program = Program::default();
    for tokens in text.split(DIVIDER).filter_map(|table| table.parse().ok()) {
        // Half of the inputs go through the diagram too.
        let reader = if text.len().is_multiple_of(2) { Reader::Compiler } else { Reader::Rustdoc };
        for report in program.add(reader, tokens).reports {
            assert!(report.is_at_a_token || report.message.contains("declares no states"), "{report:?}");
        }
    }
    // Otherwise each input's text is kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
