//! How a worker is started: which Python, where, and with what.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;

use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::environment::Environment;

const BOOT: &str = include_str!("../../../python/boot.py");

macro_rules! package {
    ($($module:literal)*) => {
        &[
            ("biseo", include_str!("../../../python/biseo/__init__.py")),
            $((
                concat!("biseo.", $module),
                include_str!(concat!("../../../python/biseo/", $module, ".py")),
            )),*
        ]
    };
}

/// The Python package `biseo`, which each worker receives as text.
const PACKAGE: &[(&str, &str)] = package!(
    "_adk" "_adk_context" "_adk_stand_in" "_artifacts" "_call" "_channel" "_context" "_dates"
    "_docstring" "_function" "_guard" "_loader" "_memory" "_plain" "_pydantic" "_records" "_reply"
    "_shape" "_shapes" "_state" "_worker"
);

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

pub(super) struct Launch {
    /// The folder as the author named it, for messages.
    shown: PathBuf,
    folder: PathBuf,
    file: String,
    venv: Option<PathBuf>,
    python: PathBuf,
    pub environment: Environment,
    /// The files that the first worker imported, for the later ones.
    pub sources: OnceLock<Value>,
}

impl Launch {
    pub fn new(shown: &Path, file: &str) -> Result<Self, String> {
        let path = shown.join(file);
        if !path.is_file() {
            let path = path.display();
            return Err(format!("{path}: there is no such file. Create it, or correct its name."));
        }
        let folder = shown.join(".").canonicalize();
        let folder = folder.map_err(|error| format!("{}: {error}", shown.display()))?;
        let venv = Some(folder.join(".venv")).filter(|venv| venv.is_dir());
        let named = std::env::var_os("BISEO_PYTHON").filter(|name| !name.is_empty());
        let python = match (&venv, named.map(PathBuf::from)) {
            (Some(venv), _) => venv.join(VENV_PYTHON),
            // A worker starts in another directory.
            (None, Some(path)) if path.components().count() > 1 => {
                std::path::absolute(&path).unwrap_or(path)
            }
            (None, name) => name.unwrap_or_else(|| SYSTEM_PYTHON.into()),
        };
        // Google ADK also reads the `.env` of the folder that holds the agents.
        let beside = folder.parent().filter(|_| file == "agent.py");
        let folders = [Some(folder.as_path()), beside].into_iter().flatten();
        let dotenv = folders.map(|it| it.join(".env")).find(|it| it.is_file());
        let environment = Environment::new(dotenv.as_deref())?;
        let (shown, file, sources) = (shown.into(), file.into(), OnceLock::new());
        Ok(Self { shown, folder, file, venv, python, environment, sources })
    }

    pub fn shown_file(&self) -> String {
        self.shown.join(&self.file).display().to_string()
    }

    pub fn spawn(&self) -> Result<Child, String> {
        let mut command = Command::new(&self.python);
        command.args(["-u", "-X", "utf8", "-c", BOOT]).current_dir(&self.folder);
        // A write is planned twice, perhaps by two workers, and a set must keep its order.
        command.env_clear().env("PYTHONHASHSEED", "0").envs(&self.environment.variables);
        if let Some(venv) = &self.venv {
            let usual = std::env::var_os("PATH").unwrap_or_default();
            let programs = self.python.parent().map(Path::to_owned);
            let path =
                std::env::join_paths(programs.into_iter().chain(std::env::split_paths(&usual)));
            command.env("VIRTUAL_ENV", venv).env("PATH", path.unwrap_or(usual));
        }
        // Ctrl-C is for Biseo alone, and whatever a hung tool has started ends with it.
        #[cfg(unix)]
        command.process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        command.spawn().map_err(|error| self.unusable(&format!("cannot be started ({error})")))
    }

    /// The first message to a worker.
    pub fn greeting(&self) -> Value {
        json!({
            "modules": PACKAGE,
            "cache": bytecode_cache().as_deref().and_then(Path::to_str),
            "folder": self.shown.to_string_lossy(),
            "file": self.file,
            "sources": self.sources.get(),
        })
    }

    /// Says what is wrong with the interpreter, and how to get another.
    pub fn unusable(&self, fault: &str) -> String {
        let (file, python) = (self.shown_file(), self.python.display());
        let venv = self.shown.join(".venv");
        let fix = match self.venv {
            Some(_) => format!("Make {} again with one: python3 -m venv --clear", venv.display()),
            None => {
                "Install one and name it in BISEO_PYTHON, or use it once: python3 -m venv".into()
            }
        };
        format!("{file} needs Python 3.10 or newer, but {python} {fault}. {fix} {}", venv.display())
    }
}

/// Where workers keep the compiled package: beside the models' files.
fn bytecode_cache() -> Option<PathBuf> {
    let named = std::env::var_os("BISEO_CACHE").filter(|folder| !folder.is_empty());
    let cache = named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("biseo")))?;
    std::path::absolute(cache.join("python")).ok()
}
