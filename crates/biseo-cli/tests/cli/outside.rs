//! Runs the Python tests in `tests/`: a real browser, schemathesis, nginx, and other real clients.

use std::process::Command;

#[test]
#[ignore = "needs chromium, nginx and tests/requirements.txt; see docs/contributing.md"]
fn the_server_satisfies_real_browsers_and_clients() {
    let mut pytest = Command::new("pytest");
    pytest.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests"));
    let status = pytest.env("BISEO_BINARY", env!("CARGO_BIN_EXE_biseo")).arg("-q").status();
    assert!(status.expect("pytest is not on PATH").success());
}
