//! `Serialize` and `Deserialize`, for the option `serde`. The format itself is in `fsm-core`.

mod assemble;
mod bounds;
mod enums;
mod impls;
mod loading;
mod saving;

pub use assemble::saves;
