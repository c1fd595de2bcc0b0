//! Splits, classification metrics, statistical tests, intervals and stability.
