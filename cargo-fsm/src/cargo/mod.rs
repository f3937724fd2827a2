//! What cargo and rustc know: the packages, their features, and the conditions of a platform.

mod conditions;
mod features;
mod profile;
mod workspace;

pub use conditions::{Conditions, Doubt, Platform};
pub use features::{Features, Purpose};
pub use workspace::{Workspace, has_library, is_library, is_ours};
