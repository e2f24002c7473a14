//! Other people's programs, which minerbench starts or talks to.
//!
//! `external` makes an uploaded program a miner or a learner, and runs it confined in the `sandbox`.
//! `live` queries a running system through an adapter, and `crosscheck` learns two such systems and
//! compares them. Start reading at `external/miner.rs`, or at `live/protocol.rs`.

pub mod crosscheck;
pub mod external;
pub mod live;
pub mod sandbox;
