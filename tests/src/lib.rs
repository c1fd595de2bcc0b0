//! Tests that cross the genesift crates.
