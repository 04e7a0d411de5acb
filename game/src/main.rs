//! The Crumple binary.

fn main() {}
