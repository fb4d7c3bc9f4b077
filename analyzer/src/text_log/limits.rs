//! These limits bound what is read from a text log, and what is written to one.

/// A text log is read whole, so it may have at most this many bytes.
pub const FILE_BYTES: u64 = 256 << 20;

/// No number in a record may be further from zero than this.
pub const MAGNITUDE: f64 = 1e12;

/// Two `T` records may be at most this many seconds apart. The original leaves `log_every` ticks between them.
pub const TIME_STEP_SECONDS: u64 = 100;

/// A robot's name is cut to this many characters when it is read.
pub const NAME_CHARACTERS: usize = 100;

/// The original keeps this much of a robot's message, and its replay reads records into buffers of fixed size. So no
/// `P` or `L` record is made longer.
pub const RECORD_BYTES: usize = 159;
