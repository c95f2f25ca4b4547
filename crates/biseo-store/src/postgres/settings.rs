//! Reads a `postgres://` URL. No message repeats a part that may be of a password.

use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Checks};
use crate::error::{Error, Result};

const CONNECT_TIME: Duration = Duration::from_secs(5);

pub(super) struct Settings {
    pub config: Config,
    pub tls: MakeRustlsConnect,
    /// Where the tables are, in quotes, if not first on the search path.
    pub schema: Option<String>,
    /// The most that one node opens.
    pub connections: usize,
    /// How long a silent node keeps its sessions and its locks.
    pub lease: Duration,
}

impl Settings {
    pub fn parse(url: &str) -> Result<Self> {
        let (address, query) = split(url);
        // Else what looks like an option may be the rest of a password that was not encoded.
        let may_name_options = !query.contains('@') && !query.contains("password");
        // Form decoding would take + for a space, and the driver any @ for the end of a password.
        let query = query.replace('+', "%2B").replace('@', "%40");
        let variable = |name| std::env::var(name).ok().filter(|it| !it.is_empty());
        let (mut mode, mut roots) = (variable("PGSSLMODE"), variable("PGSSLROOTCERT"));
        let (mut connections, mut lease_seconds, mut others) = (16, 10, Vec::new());
        let mut schema = None;
        for pair in query.split('&') {
            let Some((name, value)) = url::form_urlencoded::parse(pair.as_bytes()).next() else {
                continue;
            };
            match &*name {
                "sslmode" => mode = Some(value.into()),
                "sslrootcert" => roots = Some(value.into()),
                "schema" => schema = Some(plain_name(&value)?),
                "connections" => connections = number(&name, &value, 4..=1000)?,
                "lease_seconds" => lease_seconds = number(&name, &value, 2..=3600)?,
                // In libpq the option replaces the address's, but the driver would add it to that.
                "host" | "port" if !read(address)?.get_hosts().is_empty() => {
                    return Err(Error::failed(
                        "give the host and the port either before the database's name or as \
                         options, not in both places",
                    ));
                }
                _ if may_name_options && read(&format!("postgres://db?{pair}")).is_err() => {
                    return Err(Error::failed(format!(
                        "the PostgreSQL URL's option {name:?} is unknown or has a wrong value; \
                         the usual ones are sslmode, sslrootcert, schema, connections, \
                         lease_seconds and connect_timeout"
                    )));
                }
                _ => others.push(pair),
            }
        }
        let mut config = read(&format!("{address}?{}", others.join("&")))?;
        if config.get_hosts().is_empty() {
            // The driver starts no TLS without a host.
            for address in config.get_hostaddrs().to_vec() {
                config.host(address.to_string());
            }
        }
        if config.get_hosts().is_empty() {
            return Err(malformed());
        }
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("biseo");
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIME);
        }

        // As libpq reads them.
        let (mode, checks) = match (mode.as_deref(), roots.as_deref()) {
            (Some("disable"), _) => (SslMode::Disable, Checks::None),
            (Some("verify-full"), _) | (None, Some("system")) => (SslMode::Require, Checks::Name),
            (Some("verify-ca"), _) | (Some("require"), Some(_)) => {
                (SslMode::Require, Checks::Issuer)
            }
            (Some("require"), None) => (SslMode::Require, Checks::None),
            (None | Some("prefer" | "allow"), Some(_)) => (SslMode::Prefer, Checks::Issuer),
            (None | Some("prefer" | "allow"), None) => (SslMode::Prefer, Checks::None),
            _ => {
                let modes = "disable, prefer, require, verify-ca or verify-full";
                return Err(Error::failed(format!("sslmode must be {modes}")));
            }
        };
        // The server has no TLS on a Unix socket, so there the mode does not apply.
        let uses_tcp = config.get_hosts().iter().any(|it| matches!(it, Host::Tcp(_)))
            || !config.get_hostaddrs().is_empty();
        config.ssl_mode(if uses_tcp { mode } else { SslMode::Disable });
        let tls = match (checks, roots.as_deref().filter(|it| *it != "system")) {
            // Anyone can get some certificate from a public issuer.
            (Checks::Issuer, None) => tls::connector(Checks::Name, None),
            (checks, roots) => tls::connector(checks, roots),
        }?;
        let lease = Duration::from_secs(lease_seconds as u64);
        Ok(Self { config, tls, schema, connections, lease })
    }

    /// The servers, the database and the schema.
    pub fn place(&self) -> String {
        let ports = self.config.get_ports();
        let hosts = self.config.get_hosts().iter().enumerate().map(|(position, host)| {
            let port = ports.get(position).or(ports.first()).unwrap_or(&5432);
            match host {
                Host::Tcp(name) => format!("{name}:{port}"),
                #[cfg(unix)]
                Host::Unix(folder) => format!("{}:{port}", folder.display()),
            }
        });
        let database = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        let schema = self.schema.as_ref().map(|it| format!("?schema={}", it.trim_matches('"')));
        format!("{}/{database}{}", Vec::from_iter(hosts).join(","), schema.unwrap_or_default())
    }
}

/// The address and the options. As in libpq, a ? before the password's @ starts no options.
fn split(url: &str) -> (&str, &str) {
    let rest = url.split_once("://").map_or(url, |it| it.1);
    let after_user = rest.split_once('@').filter(|it| !it.0.contains('/')).map_or(rest, |it| it.1);
    match after_user.split_once('?') {
        Some((_, query)) => (&url[..url.len() - query.len() - 1], query),
        None => (url, ""),
    }
}

fn read(url: &str) -> Result<Config> {
    url.parse().map_err(|_| malformed())
}

fn malformed() -> Error {
    Error::failed(
        "this PostgreSQL URL is malformed or has an unknown option; write it like \
         postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=verify-full, with any @ : / ? or % \
         in the password percent-encoded",
    )
}

fn number(name: &str, text: &str, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
    text.parse().ok().filter(|it| range.contains(it)).ok_or_else(|| {
        Error::failed(format!("{name} must be a number from {} to {}", range.start(), range.end()))
    })
}

fn plain_name(name: &str) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    match (1..64).contains(&name.len()) && name.chars().all(is_plain) {
        true => Ok(format!("\"{name}\"")),
        false => Err(Error::failed("schema must be 1 to 63 small letters, digits or _")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn our_options_stand_beside_the_drivers() {
        let url = "postgres://u:p%40ss@db:6432/x?schema=hr&connect_timeout=3&sslmode=require";
        let Settings { config, schema, .. } = Settings::parse(url).unwrap();
        assert_eq!(config.get_password(), Some(&b"p@ss"[..]));
        assert_eq!(config.get_connect_timeout(), Some(&Duration::from_secs(3)));
        assert_eq!((config.get_ssl_mode(), schema.unwrap()), (SslMode::Require, "\"hr\"".into()));
        assert!(Settings::parse("postgres://db/x?schema=a%22b").is_err());
    }

    #[test]
    fn a_url_names_the_server_that_it_does_in_libpq() {
        for (url, host, user, password) in [
            ("postgres://db/x?user=me@corp&password=a+b@c", "db", "me@corp", "a+b@c"),
            ("postgres://u:a?b&schema=c@db/x?connections=4", "db", "u", "a?b&schema=c"),
            ("postgres://u:p@/x?host=db&port=6432", "db", "u", "p"),
            ("postgres://u:p@/x?hostaddr=127.0.0.1", "127.0.0.1", "u", "p"),
        ] {
            let config = Settings::parse(url).unwrap().config;
            assert_eq!(
                (config.get_hosts(), config.get_user(), config.get_password()),
                (&[Host::Tcp(host.into())][..], Some(user), Some(password.as_bytes()))
            );
        }
        for url in ["postgres://u@localhost/x?host=db", "postgres://db/x?port=6432"] {
            assert!(Settings::parse(url).is_err_and(|it| it.0.to_string().contains("both places")));
        }
    }

    #[test]
    fn an_unknown_option_is_named_unless_it_may_be_of_a_password() {
        let fault = |url| Settings::parse(url).err().unwrap().0.to_string();
        assert!(fault("postgres://u:p@db/x?sslmod=require").contains("\"sslmod\""));
        assert!(!fault("postgres://db/x?password=a&hunter2=b").contains("hunter2"));
    }

    #[test]
    fn its_place_has_no_password() {
        let settings = Settings::parse("postgres://u:p@db/x?schema=hr&password=q").unwrap();
        assert_eq!(settings.place(), "db:5432/x?schema=hr");
    }

    #[cfg(unix)]
    #[test]
    fn a_unix_socket_needs_no_tls() {
        let settings = Settings::parse("postgres:///x?host=/run/db&sslmode=require").unwrap();
        assert_eq!(settings.config.get_ssl_mode(), SslMode::Disable);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_error_repeats_the_password(before in "[?&=@:/%a ]{0,4}", after in "[?&=@:/%a ]{0,4}") {
            if let Err(Error(error)) = Settings::parse(&format!("postgres://u:{before}hunter2{after}@db/x")) {
                prop_assert!(!error.to_string().contains("hunter2"));
            }
        }
    }
}
