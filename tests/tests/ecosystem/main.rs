//! The options that tie a machine to other libraries, and generics.

mod awaiting;
mod bounds;
mod explorer;
mod formats;
mod generics;
mod inspector;
mod kept_saves;
mod moved_states;
mod parts;
mod patched_tables;
mod saves;
mod timer_keys;
mod tracing;

const fn ms(millis: u64) -> std::time::Duration {
    std::time::Duration::from_millis(millis)
}
