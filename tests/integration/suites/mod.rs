//! The bundled suite and the public ones. Downloads come only from a [`mirror::Mirror`].

mod fetching;
mod mirror;
mod protocols;
mod specs;
