//! Crumple's deterministic fixed-point simulation.
