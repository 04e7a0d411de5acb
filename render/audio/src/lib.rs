//! The Bevy plugin that plays a Crumple match.
