//! Files to try the tools on. Each set stands in for a held upload, under a key of its own.

use crate::base::archive::NamedFile;
use crate::benchmark::experiment::ExampleMachine;
use crate::web::upload::{FILES, Upload};

macro_rules! file {
    ($name:literal) => {
        NamedFile::new($name, include_str!(concat!("../../../examples/files/", $name)))
    };
}

pub(super) fn upload(key: &str) -> Option<Upload> {
    let mut upload = Upload::default();
    match key {
        "example-log" => {
            upload.add_file(FILES, file!("download.txt"));
            upload.fields.add("miner", "ktail:k=1");
        }
        "example-models" => {
            upload.add_file("reference", file!("download.dot"));
            upload.add_file("model", file!("download-guess.dot"));
        }
        "example-check" => {
            upload.add_file("model", file!("download.dot"));
            upload.add_file("traces", file!("download-new.txt"));
        }
        "example-machines" => {
            for (field, name) in [("a", "power-control-old"), ("b", "power-control-new")] {
                let dot = ExampleMachine::find(name)?.dot;
                upload.add_file(field, NamedFile::new(format!("{name}.dot"), dot));
            }
        }
        _ => return None,
    }
    Some(upload)
}
