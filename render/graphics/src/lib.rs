//! The Bevy plugin that draws a Crumple match.
