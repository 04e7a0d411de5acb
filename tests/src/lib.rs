//! Crumple's whole-program tests and benchmarks.
