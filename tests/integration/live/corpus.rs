//! The power control service of Schuts, Hooman and Vaandrager (2016), as black boxes over TCP.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::example::Served;
use super::{json_with_status, shell};

fn crosscheck(models: [u32; 2], status: i32) -> Value {
    let corpus = PathBuf::from(std::env::var_os("MINERBENCH_CORPUS").unwrap());
    let path = |number| corpus.join(format!("mealy/philips-pcs/learnresult{number}.dot"));
    let [a, b] = models.map(|number| Served::start(&path(number)));
    let (shell, arguments) = (shell(), ["crosscheck", &a.address, &b.address, "--out=o", "--json"]);
    let found = json_with_status(shell.run_words(&arguments, ""), status);
    for (learned, model) in ["o/a.dot", "o/b.dot"].into_iter().zip(models.map(path)) {
        assert_eq!(shell.run_words(&["compare", learned, model.to_str().unwrap()], "").status, 0);
    }
    found
}

#[test]
#[ignore = "needs python3 and MINERBENCH_CORPUS"]
fn models_1_and_3_truly_differ_on_the_five_inputs_of_iteration_3() {
    let expected = [
        "|Pds(StateSystemOn)|",
        "|Host(goToOpenProfile)|",
        "|OS(StartPcs)|",
        "|Host(openProfileStopApplication)|",
        "|Pds(ButtonSystemOff)|",
    ];
    assert_eq!(crosscheck([1, 3], 1)["counterexample"], json!(expected));
}

#[test]
#[ignore = "needs python3 and MINERBENCH_CORPUS"]
fn models_3_and_4_are_equivalent() {
    let found = crosscheck([3, 4], 0);
    assert_eq!(found["equivalent"], true);
    assert_eq!(
        json!([found["systems"][0]["states"], found["systems"][1]["states"]]),
        json!([7, 7])
    );
}
