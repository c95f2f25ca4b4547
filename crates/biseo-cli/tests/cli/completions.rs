//! `biseo completions`.

use crate::rig::Rig;

#[test]
fn every_shell_gets_a_script_with_the_subcommands() {
    let rig = Rig::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = rig.text(&["completions", shell]);
        assert!(script.contains("triage") && script.contains("record-scope"), "{shell}");
        assert_eq!(rig.json(&["completions", shell])["script"], script);
    }
    assert_eq!(rig.output(&["completions", "dos"]).status.code(), Some(2));
    assert!(!rig.folder.path().join("data").exists());
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_options_and_values() {
    const PRESS_TAB: &str = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _biseo biseo "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}""#;
    let rig = Rig::new();
    let script = rig.folder.path().join("biseo.bash");
    std::fs::write(&script, rig.text(&["completions", "bash"])).unwrap();
    for (typed, offered) in [
        ("biseo doct", "doctor"),
        ("biseo users tok", "token tokens"),
        ("biseo run schedule --requ", "--request-id"),
        ("biseo records list --record-scope s", "session"),
    ] {
        let mut bash = std::process::Command::new("bash");
        let output = match bash.args(["-c", PRESS_TAB]).arg(&script).args(typed.split(' ')).output()
        {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return eprintln!("skipped: there is no bash");
            }
            output => output.unwrap(),
        };
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{output:?}");
    }
}
