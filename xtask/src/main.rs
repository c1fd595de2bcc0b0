//! Project tasks: reproduce the studies, fetch data, benchmark.

fn main() {}
