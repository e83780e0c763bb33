//! The standardised, one-hot encoding.
