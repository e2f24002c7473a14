//! Short files that describe something huge.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use minerbench::{ReadOptions, read};

use super::{reads, refused};

#[test]
fn gzip_unpacks_only_up_to_the_limit_and_must_be_whole() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all("a b\n".repeat(1024).as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let mut options = ReadOptions::default();
    options.max_bytes = Some(4096);
    assert_eq!(
        read(&packed, &options).unwrap().into_traces().unwrap().content.positive.len(),
        1024
    );
    options.max_bytes = Some(2048);
    assert!(read(&packed, &options).unwrap_err().message.contains("limit of 2 KB"));
    refused(&packed[..packed.len() - 4], &[], &["cut short"]);
}

#[test]
fn a_header_cannot_reserve_memory() {
    let aldebaran = "des (0,99999999999,99999999999)\n(0,a,88888888888)";
    reads(aldebaran, &[("accepting", "all")], "fsa >0 !0 !1 0[a]1", &["transitions", "states"]);
    reads("99999999999 99999999999\n1 1 a\n", &[], "+a", &["the header says"]);
    refused("4 1\n99999999999 99999999999 2\n99999999999\n0 1\n", &[], &["ends inside a table"]);
}

#[test]
fn whatever_multiplies_has_a_limit() {
    let nodes: String = (0..4000).map(|node| format!("{node} ")).collect();
    refused(format!("digraph {{ {{{nodes}}} -> {{{nodes}}} }}"), &[], &["10,000,000 edges"]);
    let chain: String = (0..5000).map(|state| format!("{state} -- -> {}\n", state + 1)).collect();
    refused(chain, &[], &["removing 5,000 empty transitions takes more than"]);
    refused(format!("digraph {{ node [label={}] }}", "x".repeat(200)), &[], &["100 bytes"]);
    refused(format!("<log>{}", "<a>".repeat(1000)), &[], &["deeper than 256"]);
    refused(r#"<!DOCTYPE log [<!ENTITY e "x">]><log>&e;</log>"#, &[], &["`&e;` is unknown"]);
    refused("a\n", &[("pattern", r"(\w{100}){100}")], &["size limit"]);
    refused("a".repeat(40_000), &[("pattern", "a")], &["longer than 32 KB"]);
}
