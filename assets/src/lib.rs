//! Crumple's stock content and the compiler for content files.
