//! Tells a folder's name from a database's address, even from a mistyped one.

use std::path::Path;

/// Alone, one of these may be a folder's name, such as `host=web1`.
const COMMON_KEYS: [&str; 6] = ["host", "hostaddr", "port", "user", "sslmode", "database"];
const TELLING_KEYS: [&str; 2] = ["password", "dbname"];

/// Whether a location names a server or is meant to, and so may hold a password.
pub fn is_url(location: &Path) -> bool {
    let text = location.to_string_lossy();
    text.contains("://") || is_mistyped_url(&text.trim().to_lowercase()) && !location.is_dir()
}

fn is_mistyped_url(text: &str) -> bool {
    let is_plainly_a_path = match text.as_bytes() {
        [b'/', b'/', ..] => false,
        [b'/' | b'\\' | b'.', ..] | [b'a'..=b'z', b':', b'/' | b'\\', ..] => true,
        _ => false,
    };
    !is_plainly_a_path && (has_a_scheme(text) || has_a_login(text) || has_libpq_keys(text))
}

fn has_a_scheme(text: &str) -> bool {
    let rest = text.strip_prefix("postgresql").or_else(|| text.strip_prefix("postgres"));
    rest.is_some_and(|rest| rest.starts_with(':') || rest.starts_with("//"))
}

fn has_a_login(text: &str) -> bool {
    let first = text.split('/').next().unwrap_or_default();
    let has_password = |text: &str| text.split_once(':').is_some_and(|it| it.1.contains('@'));
    let has_port = first.rsplit_once(':').is_some_and(|(host, port)| {
        port == "5432" || host.contains('@') && port.parse::<u16>().is_ok()
    });
    // A password may hold a slash.
    has_port || text.split('/').any(has_password) || first.contains(':') && has_password(text)
}

fn has_libpq_keys(text: &str) -> bool {
    let before_signs = text.rsplit('=').skip(1);
    let keys = before_signs.filter_map(|it| it.trim_end().rsplit([' ', ';', '&', '?']).next());
    keys.clone().any(|key| TELLING_KEYS.contains(&key))
        || keys.filter(|key| COMMON_KEYS.contains(key)).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_url_is_no_folder() {
        for text in [
            "postgres:/me:pw@db/x",
            "PostgreSQL:db",
            "postgres//db/x",
            "postgres/me:pw@db/x",
            "//me:pw@db/x",
            "me:p/w@db",
            "me@db:6432/x",
            "localhost:5432/x",
            "host=db port=6432",
            "host=/run/db password = pw",
            "Host=db;Password=pw",
        ] {
            assert!(is_url(Path::new(text)), "{text}");
        }
    }

    #[test]
    fn an_unusual_name_is_still_a_folder() {
        for text in [
            "postgres",
            "postgres/data",
            "postgres-old",
            "me@corp.com",
            "user=minsu/host=web1",
            "file:data",
            "runs/10:30/me@corp",
            r"C:\Users\me@corp\data",
            "d:/me@corp",
            "./me:pw@db",
            "/srv/10:30@seoul",
        ] {
            assert!(!is_url(Path::new(text)), "{text}");
        }
    }
}
