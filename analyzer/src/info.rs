//! The facts of one log.
