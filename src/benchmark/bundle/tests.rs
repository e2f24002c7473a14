use super::*;
use crate::benchmark::experiment::{Failure, Outcome, Spec, all_rows};
use crate::benchmark::report::results_csv;

fn packed() -> (Vec<Row>, NamedFile) {
    let spec = "classes=['G']\nprograms=3\nminers=['ktail:k=2','pta']\nmeasures=['length','sampled:samples=20']";
    let plan = Plan::new(Spec::parse(spec).unwrap()).unwrap();
    let mut rows = all_rows(&plan, 1);
    rows[2].result =
        Err(Failure { outcome: Outcome::TimedOut, detail: "slow,\n\"very\"".to_owned() });
    let csv = results_csv(&plan, &rows, true);
    let zip = Bundle::pack(&plan, Inputs::default(), csv).unwrap();
    (rows, NamedFile::new("b.zip", zip))
}

fn verdict(file: &NamedFile, rows: &[Row]) -> Verdict {
    let mut replay = Replay::new(Bundle::read(file).unwrap());
    rows.iter().for_each(|row| replay.add(row));
    replay.finish()
}

#[test]
fn rows_come_back_to_the_last_digit() {
    let (rows, file) = packed();
    assert_eq!(Bundle::read(&file).unwrap().rows, rows);
}

#[test]
fn any_changed_digit_or_missing_row_is_a_difference_but_time_is_not() {
    let (mut rows, file) = packed();
    rows[0].cpu_seconds = Some(9.0);
    assert!(verdict(&file, &rows).same);
    let short = verdict(&file, &rows[1..]);
    assert_eq!((short.same, short.missing, short.differing), (false, 1, 0));
    let recall = &mut rows[5].result.as_mut().unwrap().figures[0];
    recall.value = recall.value.next_up();
    let changed = verdict(&file, &rows);
    assert_eq!((changed.same, changed.differing), (false, 1));
    assert_eq!((changed.differences[0].trial, &*changed.differences[0].column), (2, "recall"));
    rows[1].result.as_mut().unwrap().figures[0].interval = None;
    assert_eq!(verdict(&file, &rows).differences[0].column, "recall_interval");
}

#[test]
fn damage_is_refused_with_its_place() {
    let files = archive::unpack_all(&[packed().1]).unwrap();
    for (path, from, to, message) in [
        (INDEX_FILE, "\"format_version\": 1", "\"format_version\": 2", "reads version 1, not 2"),
        (INDEX_FILE, "\"pta\"", "\"ptb\"", "miners[1]: there is no miner"),
        (
            INDEX_FILE,
            "\"programs\": 3",
            "\"programs\": 2",
            "results.csv: row 9: the spec has no such",
        ),
        (INDEX_FILE, "\"measure length\": ", "\"measure length\": 9", "row 1: its versions"),
        (RESULTS_FILE, "scored,", "scored,7", "row 1: `precision` must be from 0 to 1"),
        (RESULTS_FILE, "sampled:samples=20", "length", "row 2: it is repeated"),
        (RESULTS_FILE, "outcome", "result", "missing field `outcome`"),
    ] {
        let mut files = files.clone();
        let file = files.iter_mut().find(|file| file.path == path).unwrap();
        file.bytes = String::from_utf8_lossy(&file.bytes).replacen(from, to, 1).into();
        let error = Bundle::from_files(files).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
