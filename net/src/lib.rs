//! Crumple's rollback sessions, WebRTC transport and signalling.
