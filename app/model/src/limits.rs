//! How large things may be. Each limit is well above real use.

pub const MOST_STEPS: usize = 10_000;
/// In bytes of JSON.
pub const LARGEST_PLAN: usize = 50 << 20;
/// A file that is handed to a page through the viewport, in bytes.
pub const LARGEST_UPLOAD: usize = 256 << 20;
pub const LONGEST_RECORDING_HOURS: u64 = 4;
