//! Finding Python, and importing the author's files.

use biseo::source::Toolbox;
use biseo::{Effect, Error};
use serde_json::json;

use super::{Folder, assert_says};
use crate::desk::Desk;

async fn failure(folder: &Folder) -> String {
    match folder.load("tools.py").await {
        Err(Error::Definition(report)) => report,
        other => panic!("{:?}", other.err()),
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn a_file_that_does_not_import_gives_file_line_and_fix() {
    let folder = Folder::new(&[("helper.py", "\n\nx = 1 / 0")]);
    assert_says(&failure(&folder).await, &["shop/tools.py", "no such file"]);
    for (source, parts) in [
        ("\ndef f(:\n", &["shop/tools.py:2: SyntaxError", "def f(:"][..]),
        ("import no_such_library", &["tools.py:1:", ".venv/bin/pip install no_such_library"]),
        ("import helper", &["shop/helper.py:3: ZeroDivisionError", "move it into a function"]),
        ("import sys\nsys.exit(2)", &["tools.py:2: SystemExit"]),
        ("import os\nos._exit(4)", &["tools.py", "Python process ended"]),
    ] {
        folder.write("tools.py", source);
        assert_says(&failure(&folder).await, parts);
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn only_a_function_that_is_asked_for_must_fit() {
    let source = "\u{FEFF}from os.path import join\r\nimport socket\r\n\
                  def helper(to: socket.socket): pass\r\ndef fine(): pass\r\ndef _own(): pass\r\n";
    // A standard module's name is no obstacle either.
    let folder =
        Folder::new(&[("calendar.py", &format!("{source}import email.utils, http.cookiejar"))]);
    let python = folder.load("calendar.py").await.unwrap();
    assert_eq!(python.names(), ["helper", "fine"]);
    assert!(biseo::host::adk_agent(&python).is_none() && python.tool("fine", Effect::Read).is_ok());
    let fault = |name| python.tool(name, Effect::Read).err().unwrap().to_string();
    assert_says(&fault("helper"), &["calendar.py:3", "parameter `to`", "`socket`", "Use str"]);
    assert_says(&fault("fin"), &["no function `fin`", "helper, fine"]);
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_folder_brings_its_venv_and_its_dotenv() {
    let source = r#"
import os, sys

def about():
    return [os.path.basename(sys.prefix), os.path.basename(os.getcwd()), os.environ["CITY"]]

def fetch():
    raise OSError("404 for /?key=" + os.environ["SHOP_API_KEY"])
"#;
    let dotenv = "CITY=서울\nSHOP_API_KEY=hunter2hunter2";
    let folder = Folder::new(&[("tools.py", source), (".env", dotenv)]).with_venv();
    let desk = Desk::with(folder.agent().await).await;
    assert_eq!(desk.result("about", json!({})).await, json!([".venv", "shop", "서울"]));
    assert_eq!(
        desk.error("fetch", json!({})).await,
        "OSError: 404 for /?key=$SHOP_API_KEY (tools.py:8)"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_missing_or_old_python_is_named() {
    let folder = Folder::new(&[("tools.py", ""), (".venv/pyvenv.cfg", "")]);
    assert_says(&failure(&folder).await, &["Python 3.10 or newer", "cannot be started", "-m venv"]);

    // Another process writes the program, or a parallel test could inherit it open for writing.
    folder.write("old", "#!/bin/sh\necho 'a banner'; echo 'biseo-worker 3.9'");
    let mut install = std::process::Command::new("sh");
    install.args(["-c", "mkdir .venv/bin && cp old .venv/bin/python && chmod +x .venv/bin/python"]);
    assert!(install.current_dir(folder.path()).status().unwrap().success());
    assert_says(&failure(&folder).await, &["Python 3.10 or newer", "is 3.9"]);
}

#[tokio::test]
#[ignore = "needs Python"]
async fn no_compiled_file_hides_an_edit() {
    let tools = "from helper import N\ndef n(): return [N, 1]";
    let folder = Folder::new(&[("tools.py", tools), ("helper.py", "N = 1")]);
    let mut compile = std::process::Command::new("python3");
    compile.args(["-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash"]);
    assert!(compile.arg(folder.path()).status().unwrap().success());
    folder.write("helper.py", "N = 2");
    folder.write("tools.py", &tools.replace('1', "2"));
    let desk = Desk::with(folder.agent().await).await;
    assert_eq!(desk.result("n", json!({})).await, json!([2, 2]));
}

#[tokio::test]
#[ignore = "needs Python"]
async fn a_langchain_tool_is_told_what_to_change() {
    let folder = Folder::new(&[
        ("langchain_core.py", "class BaseTool: pass\ndef tool(function): return BaseTool()"),
        ("tools.py", "from langchain_core import tool\n@tool\ndef order(): pass"),
    ]);
    let python = folder.load("tools.py").await.unwrap();
    let error = python.tool("order", Effect::Write).err().unwrap();
    assert_says(&error.to_string(), &["tools.py", "Remove `@tool`"]);
}
