//! Any text gives an expansion or an error at a token. See `docs/testing.md` for the command.

#![no_main]

use fsm_compiler::Reader;

libfuzzer_sys::fuzz_target!(|table: &str| {
    if let Ok(tokens) = table.parse() {
        // Half of the inputs go through the diagram too.
        let reader = if table.len().is_multiple_of(2) { Reader::Compiler } else { Reader::Rustdoc };
        for report in fsm_tests::compiled::expand_for(reader, tokens).reports {
            assert!(report.is_at_a_token || report.message.contains("declares no states"), "{report:?}");
        }
    }
    // Otherwise each input's text is kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
