//! The bundled suite and the public ones. Downloads come only from a [`mirror::Mirror`].

mod corpus;
mod fetching;
mod mirror;
mod operator;
mod protocols;
mod specs;
