//! The help and the OpenAPI document, compared with committed files.
//!
//! `BISEO_UPDATE_SNAPSHOTS=1 cargo test --test cli snapshots` rewrites them.

use std::path::Path;
use std::process::{Command, Stdio};

const SHARED_OPTIONS: &str = "Options of every command:";

fn assert_snapshot(file: &str, actual: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("BISEO_UPDATE_SNAPSHOTS").is_some_and(|it| it == "1") {
        std::fs::write(&path, actual).unwrap();
    }
    let kept = std::fs::read_to_string(&path).unwrap_or_default();
    let line = kept.lines().zip(actual.lines()).take_while(|(kept, new)| kept == new).count();
    assert_eq!(
        actual.lines().nth(line),
        kept.lines().nth(line),
        "{file} differs from line {}. If that is meant, run\n  \
         BISEO_UPDATE_SNAPSHOTS=1 cargo test --test cli snapshots",
        line + 1
    );
}

/// With no terminal and no other variable, only `COLUMNS` decides how it looks.
fn help(words: &[&str]) -> String {
    let mut biseo = Command::new(env!("CARGO_BIN_EXE_biseo"));
    biseo.env_clear().env("COLUMNS", "100").stdin(Stdio::null());
    let output = biseo.args(words).arg("--help").output().unwrap();
    assert!(output.status.success(), "{words:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A command's help, and then that of each subcommand. The shared options are shown once.
fn all_help(words: &[&str]) -> String {
    let help = help(words);
    assert!(help.contains(SHARED_OPTIONS), "{words:?}");
    let (mut all, mut heading) =
        (format!("$ biseo {}\n", [words, &["--help"]].concat().join(" ")), "");
    let mut subcommands = Vec::new();
    for line in help.lines().map(str::trim_end) {
        if line.starts_with(|c| c != ' ') {
            heading = line;
        }
        if words.is_empty() || heading != SHARED_OPTIONS {
            all += &format!("{line}\n");
        }
        let name = line.strip_prefix("  ").and_then(|it| it.split(' ').next());
        subcommands.extend(name.filter(|it| heading == "Commands:" && !["", "help"].contains(it)));
    }
    let below = subcommands.into_iter().map(|name| all_help(&[words, &[name]].concat()));
    format!("{}\n\n{}", all.trim_end(), String::from_iter(below))
}

#[test]
fn the_help_of_every_command_is_as_committed() {
    assert_snapshot("tests/snapshots/help.txt", &format!("{}\n", all_help(&[]).trim_end()));
}

#[test]
fn help_shows_no_value_of_a_variable() {
    let rig = crate::rig::Rig::new();
    let mut help = rig.command(&["run", "--help"]);
    let output = help.env("BISEO_DATA", "postgres://me:hunter2@db/x").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("BISEO_DATA") && !text.contains("hunter2") && !text.contains("mock"));
}

#[test]
#[cfg(unix)]
fn the_openapi_document_is_as_committed() {
    let rig = crate::rig::Rig::new();
    let server = crate::server::Serving::start(&rig, &[]);
    let http = reqwest::blocking::Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
    let text = http.get(server.url() + "/openapi.json").send().unwrap().text().unwrap();
    let document: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_snapshot("../../docs/openapi.json", &format!("{document:#}\n"));
}
