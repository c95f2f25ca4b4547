//! A worker's environment: Biseo's own without its secrets, and the folder's `.env`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

/// The models' keys. A tool gets one only if `.env` names it.
const PROVIDER_KEYS: [&str; 7] = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "HF_TOKEN",
    "OLLAMA_API_KEY",
    "OPENAI_API_KEY",
];
const SECRET_WORDS: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];
/// Anything shorter would be found in ordinary text.
const MIN_SECRET_BYTES: usize = 8;

type Variables = BTreeMap<OsString, OsString>;

pub(super) struct Environment {
    pub variables: Variables,
    /// The names that Biseo has and the worker does not.
    withheld: Vec<String>,
}

impl Environment {
    pub fn new(dotenv: Option<&Path>) -> Result<Self, String> {
        let own: Variables = std::env::vars_os().collect();
        let Some(path) = dotenv else { return Ok(Self::of(own, Vec::new())) };
        let text = std::fs::read_to_string(path).map_err(|error| {
            format!("{}: {error}. It must be a readable file, saved as UTF-8.", path.display())
        })?;
        let (entries, skipped) = parse(&text, &own);
        for line in skipped {
            super::tell_author(&format!("{}:{line}: skipped; write NAME=value", path.display()));
        }
        Ok(Self::of(own, entries))
    }

    fn of(own: Variables, dotenv: Vec<(String, String)>) -> Self {
        let (withheld, passed): (Variables, Variables) =
            own.into_iter().partition(|(name, _)| is_withheld(&name.to_string_lossy()));
        let mut variables: Variables =
            dotenv.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        variables.extend(passed);
        let withheld = withheld.into_keys().filter(|name| !variables.contains_key(name));
        let withheld = withheld.filter_map(|name| name.into_string().ok()).collect();
        Self { variables, withheld }
    }

    /// An error's text without the secrets that it quotes, as a failed request's URL does.
    pub fn redacted(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, value) in &self.variables {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            let is_secret = SECRET_WORDS.iter().any(|word| name.to_uppercase().contains(word));
            if is_secret && value.len() >= MIN_SECRET_BYTES {
                text = text.replace(&*value, &format!("${name}"));
            }
        }
        text
    }

    /// An error's text for the author, who may wonder where a variable went.
    pub fn explained(&self, text: &str) -> String {
        let text = self.redacted(text.trim_end());
        match self.withheld.iter().find(|name| text.contains(*name)) {
            Some(name) => format!(
                "{text}\nBiseo keeps {name} from tools. To pass it on, add the line \
                 {name}=${{{name}}} to the agent's .env."
            ),
            None => text,
        }
    }
}

fn is_withheld(name: &str) -> bool {
    PROVIDER_KEYS.contains(&name)
        || name.starts_with("BISEO_")
        || name == "PGPASSWORD"
        || name.starts_with("OTEL_") && name.ends_with("_HEADERS")
}

/// Reads a `.env` as python-dotenv does. Also returns the numbers of the lines that say nothing.
fn parse(text: &str, own: &Variables) -> (Vec<(String, String)>, Vec<usize>) {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    let (mut entries, mut skipped) = (Vec::<(String, String)>::new(), Vec::new());
    let (mut rest, mut number) = (text.as_str(), 1);
    while !rest.is_empty() {
        let (line, next_line) = rest.split_once('\n').unwrap_or((rest, ""));
        let after = match entry(line, rest) {
            Some((name, value, after)) => {
                let known = |wanted: &str| match entries.iter().rfind(|it| it.0 == wanted) {
                    Some((_, value)) => Some(value.clone()),
                    None => own.get(&OsString::from(wanted))?.to_str().map(String::from),
                };
                entries.push((name.into(), expanded(&value, known)));
                after.split_once('\n').map_or("", |(_, next)| next)
            }
            None => {
                let is_silent = line.trim().is_empty() || line.trim().starts_with('#');
                skipped.extend((!is_silent).then_some(number));
                next_line
            }
        };
        number += rest[..rest.len() - after.len()].matches('\n').count();
        rest = after;
    }
    (entries, skipped)
}

/// The entry that starts on `line`, the first of `text`, and what follows its value.
fn entry<'a>(line: &'a str, text: &'a str) -> Option<(&'a str, String, &'a str)> {
    let (name, written) = line.split_once('=')?;
    let name = name.trim().trim_start_matches("export ").trim_start();
    if name.is_empty()
        || name.contains(|c: char| c == '#' || c.is_whitespace())
        || line.contains('\0')
    {
        return None;
    }
    let Some(quote) = written.trim_start().chars().next().filter(|c| matches!(c, '"' | '\''))
    else {
        let comment = [" #", "\t#"].iter().filter_map(|mark| written.find(mark)).min();
        let value = written[..comment.unwrap_or(written.len())].trim();
        return Some((name, value.into(), &text[line.len()..]));
    };
    let mut chars = text[line.len() - written.trim_start().len() + 1..].chars();
    let mut value = String::new();
    loop {
        match chars.next().filter(|c| *c != '\0')? {
            c if c == quote => return Some((name, value, chars.as_str())),
            '\\' => match (quote, chars.next().filter(|c| *c != '\0')?) {
                ('"', 'n') => value.push('\n'),
                ('"', 'r') => value.push('\r'),
                ('"', 't') => value.push('\t'),
                (_, c) if c == quote || c == '\\' => value.push(c),
                (_, c) => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}

/// Fills in `${NAME}` and `${NAME:-default}`.
fn expanded(mut value: &str, known: impl Fn(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    while let Some((before, inside)) = value.split_once("${")
        && let Some((reference, after)) = inside.split_once('}')
    {
        let (name, default) = reference.split_once(":-").unwrap_or((reference, ""));
        filled = filled + before + known(name).as_deref().unwrap_or(default);
        value = after;
    }
    filled + value
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Variables {
        pairs.iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    #[test]
    fn a_dotenv_is_read_as_people_save_it() {
        let text = "\u{FEFF}# keys\r\nexport A = 서울 시청 # city\r\nB=\"x\\ny\r\nz\" # two\r\n\r\n\
                    oops\r\nC='pa$$#word'\r\nD=${A}/${HOME}/${NO:-none}\r\nE=\r\nF=\"open";
        let (entries, skipped) = parse(text, &variables(&[("HOME", "h")]));
        let values: Vec<_> =
            entries.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(values, ["A=서울 시청", "B=x\ny\nz", "C=pa$$#word", "D=서울 시청/h/none", "E="]);
        assert_eq!(skipped, [6, 10]);
    }

    #[test]
    fn a_provider_key_reaches_a_tool_only_through_dotenv() {
        let own = variables(&[
            ("OPENAI_API_KEY", "sk-openai-1"),
            ("GEMINI_API_KEY", "gemini-1"),
            ("BISEO_DATA", "postgres://secret"),
            ("PGPASSWORD", "secret"),
            ("CITY", "Seoul"),
        ]);
        let (dotenv, _) = parse("OPENAI_API_KEY=${OPENAI_API_KEY}\nCITY=Busan", &own);
        let environment = Environment::of(own, dotenv);
        let expected = variables(&[("OPENAI_API_KEY", "sk-openai-1"), ("CITY", "Seoul")]);
        assert_eq!(environment.variables, expected);
        assert_eq!(environment.redacted("?key=sk-openai-1"), "?key=$OPENAI_API_KEY");
        let explained = environment.explained("KeyError: 'GEMINI_API_KEY'");
        assert!(explained.contains("GEMINI_API_KEY=${GEMINI_API_KEY}"), "{explained}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_variables_that_a_process_can_take(text in "[a가= #'\"\\\\\n\r${}\0]{0,60}") {
            for (name, value) in parse(&text, &Variables::new()).0 {
                prop_assert!(!name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0'));
            }
        }
    }
}
