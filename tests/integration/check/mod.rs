//! Checking traces against a model or a log, and mined models that a person can read.

mod browser;
mod command;
mod peer;
mod readable;
mod server;

/// Against the file protocol, the order `B7` reads too early and `C9` never closes.
const ORDERS: &str = "case,activity\nA1,open\nB7,read\nA1,close\nC9,open\nB7,close\nC9,write\n";
const SEPSIS: &str = "traces/xes/13_SEPSIS_1t_per_variant.xes.gz";
