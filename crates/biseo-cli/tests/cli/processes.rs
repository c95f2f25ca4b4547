use std::process::{Output, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::rig::{Play, Rig};

fn at_once(rig: &Rig, args: &[&str]) -> Vec<Output> {
    let start = |_| {
        rig.command(args)
            .arg("--json")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..6).map(start).collect();
    children.into_iter().map(|child| child.wait_with_output().unwrap()).collect()
}

#[test]
fn p5_processes_that_approve_at_once_commit_once() {
    let rig = Rig::new();
    rig.saves("회의");
    let waiting = rig.json(&["run", "schedule", "회의 잡아줘"]);
    let outputs = at_once(&rig, &["approve", waiting["approvals"][0]["id"].as_str().unwrap()]);
    assert_eq!(outputs.iter().filter(|output| output.status.success()).count(), 1);
    assert_eq!(rig.stored(&["title"]), json!([["회의"]]));
}

#[test]
fn p5_processes_with_one_request_id_share_one_turn() {
    let rig = Rig::new();
    (0..6).for_each(|_| rig.saves("회의"));
    let outputs = at_once(&rig, &["run", "schedule", "회의 잡아줘", "--yes", "--request-id", "k"]);
    assert!(
        outputs.iter().all(|output| output.status.success() && output.stdout == outputs[0].stdout)
    );
    assert_eq!(rig.stored(&["title"]), json!([["회의"]]));
}

#[test]
fn processes_take_turns_in_one_session() {
    let rig = Rig::new();
    (0..6).for_each(|_| rig.saves("회의"));
    at_once(&rig, &["run", "schedule", "회의 잡아줘", "--yes", "--session", "s"]);
    let steps = rig.json(&["trace", "schedule", "--session", "s"]);
    let kinds: Vec<&Value> = steps.as_array().unwrap().iter().map(|step| &step["type"]).collect();
    assert_eq!(kinds, ["start", "model", "call", "reply"].repeat(6));
}

#[test]
fn p11_a_killed_process_loses_nothing_acknowledged_and_frees_its_session() {
    let rig = Rig::new();
    rig.saves("첫째");
    rig.text(&["run", "schedule", "첫째 잡아줘", "--yes", "--session", "s"]);

    let (asked, hung) = mpsc::channel();
    rig.plays(Play::Hang(asked));
    let second = ["run", "schedule", "둘째 잡아줘", "--yes", "--session", "s", "--request-id", "k"];
    let mut doomed = rig.command(&second).spawn().unwrap();
    hung.recv().unwrap();
    doomed.kill().unwrap();
    doomed.wait().unwrap();

    rig.saves("둘째");
    assert_eq!(rig.json(&second)["status"], "done");
    assert_eq!(rig.stored(&["title"]), json!([["첫째"], ["둘째"]]));
}
