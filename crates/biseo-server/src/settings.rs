//! The settings file, and the environment variables that override it.

use std::net::IpAddr;
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use biseo::host::is_url;
use figment::Figment;
use figment::error::{Actual, Kind};
use figment::providers::{Format, Serialized, Toml};
use ipnet::IpNet;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

/// The settings. `docs/server.md` says what each means. `BISEO_` and its name in capitals overrides one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the manual has them once")]
pub struct Settings {
    pub data: Option<PathBuf>,
    pub model: Option<String>,
    pub engine: Option<String>,
    pub checkpoint: Option<String>,
    pub quantised: bool,
    pub tz: Option<String>,
    pub lang: Option<String>,
    #[serde(deserialize_with = "list")]
    pub agents: Vec<String>,

    pub listen: Option<String>,
    pub public_url: Option<Url>,
    #[serde(deserialize_with = "networks")]
    pub trusted_proxies: Vec<IpNet>,
    pub drain_seconds: u16,
    pub prune_after_days: Option<NonZeroU16>,

    pub sign_in_hours: u16,
    pub idle_hours: u16,
    pub oidc_issuer: Option<String>,
    pub oidc_audience: Option<String>,
    pub oidc_user_claim: String,
    pub oidc_roles_claim: Option<String>,
    pub oidc_creates_accounts: bool,

    #[serde(deserialize_with = "list")]
    pub webhook_hosts: Vec<String>,

    pub body_bytes: NonZeroUsize,
    pub import_bytes: NonZeroUsize,
    pub message_chars: NonZeroUsize,
    pub turns_per_minute: NonZeroU32,
    pub running_turns: Option<NonZeroUsize>,
    pub streams_per_user: NonZeroUsize,
    pub streams: NonZeroUsize,

    pub log_format: Option<LogFormat>,
    pub log_level: Option<String>,
    pub otlp_endpoint: Option<Url>,
    pub otlp_content: bool,
}

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    /// One JSON object a line.
    Json,
    /// For people.
    Text,
}

/// The runtime's own limits, which a setting can only lower.
const MAX_MESSAGE_CHARS: usize = 100_000;
const MAX_IMPORT_BYTES: usize = biseo_core::record_file::MAX_FILE_BYTES;

impl Default for Settings {
    fn default() -> Self {
        let count = |count| NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN);
        Self {
            data: None,
            model: None,
            engine: None,
            checkpoint: None,
            quantised: false,
            tz: None,
            lang: None,
            agents: Vec::new(),
            listen: None,
            public_url: None,
            trusted_proxies: Vec::new(),
            drain_seconds: 25,
            prune_after_days: None,
            sign_in_hours: 14 * 24,
            idle_hours: 3 * 24,
            oidc_issuer: None,
            oidc_audience: None,
            oidc_user_claim: "sub".into(),
            oidc_roles_claim: None,
            oidc_creates_accounts: true,
            webhook_hosts: Vec::new(),
            body_bytes: count(2 << 20),
            import_bytes: count(MAX_IMPORT_BYTES),
            message_chars: count(MAX_MESSAGE_CHARS),
            turns_per_minute: NonZeroU32::new(60).unwrap_or(NonZeroU32::MIN),
            running_turns: None,
            streams_per_user: count(100),
            streams: count(2000),
            log_format: None,
            log_level: None,
            otlp_endpoint: None,
            otlp_content: false,
        }
    }
}

impl Settings {
    /// The defaults, then the file, then whatever `environment` has for a variable's name.
    pub fn load(
        file: Option<&Path>,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        let mut sources = Figment::new();
        if let Some(file) = file {
            let name = file.display();
            let text = std::fs::read_to_string(file)
                .map_err(|error| format!("cannot read the settings file {name}: {error}"))?;
            sources = sources.merge(Toml::string(text.trim_start_matches('\u{FEFF}')));
            let from_file = extract(&sources, &name.to_string())?;
            if let Some(folder) = file.parent() {
                let beside = |name: &String| {
                    Some(folder.join(name)).filter(|it| it.is_dir()).unwrap_or(name.into())
                };
                sources = sources.merge(Serialized::default(
                    "agents",
                    Vec::from_iter(from_file.agents.iter().map(beside)),
                ));
                sources = sources.merge(Serialized::default(
                    "checkpoint",
                    from_file.checkpoint.as_ref().map(beside),
                ));
            }
            if let (Some(data), Some(folder)) = (from_file.data, file.parent()) {
                let beside = folder.join(&data);
                if !is_url(&data) || beside.is_dir() && !is_url(&beside) {
                    sources = sources.merge(Serialized::default("data", beside));
                }
            }
        }
        let keys = serde_json::json!(Self::default());
        for key in keys.as_object().into_iter().flat_map(serde_json::Map::keys) {
            let variable = format!("BISEO_{}", key.to_uppercase());
            if let Some(value) = environment(&variable).filter(|value| !value.is_empty()) {
                sources = sources.merge(Serialized::default(key, value));
                extract(&sources, &variable)?;
            }
        }
        extract(&sources, "the settings")?.checked()
    }

    fn checked(self) -> Result<Self, String> {
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && format!("{}/", url.origin().ascii_serialization()) == url.as_str()
        };
        let is_safe_issuer = |issuer: &String| issuer.parse().is_ok_and(|url| is_protected(&url));
        let level =
            self.log_level.as_deref().map(str::parse::<tracing::level_filters::LevelFilter>);
        let fault = if !self.public_url.iter().all(is_origin) {
            "public_url must be a scheme and a host with no path, such as https://biseo.example.com"
        } else if self.oidc_issuer.is_some() != self.oidc_audience.is_some() {
            "oidc_issuer and oidc_audience must be set together"
        } else if !self.oidc_issuer.iter().all(is_safe_issuer) {
            "oidc_issuer must be an https:// URL, or http:// on loopback"
        } else if self.message_chars.get() > MAX_MESSAGE_CHARS {
            "message_chars may be 100000 at most"
        } else if self.import_bytes.get() > MAX_IMPORT_BYTES {
            "import_bytes may be 33554432 at most"
        } else if self.sign_in_hours == 0 || self.idle_hours == 0 {
            "sign_in_hours and idle_hours must be 1 or more"
        } else if level.is_some_and(|level| level.is_err()) {
            "log_level must be off, error, warn, info or debug"
        } else {
            return Ok(self);
        };
        Err(fault.into())
    }

    /// Whether browsers reach the server over HTTPS.
    pub fn is_https(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }
}

/// Whether nobody on the network can read or change what is fetched from here.
pub(crate) fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || url.scheme() == "http" && is_loopback(url)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Lossy, because the environment has only text.
fn extract(sources: &Figment, newest_source: &str) -> Result<Settings, String> {
    sources.extract_lossy().map_err(|error| match error.path.first() {
        Some(key)
            if matches!(
                error.kind,
                Kind::InvalidValue(Actual::Signed(0) | Actual::Unsigned(0), _)
            ) =>
        {
            format!("{newest_source}: {key}: this must be 1 or more; leave it out for the default")
        }
        Some(key) => format!("{newest_source}: {key}: {}", error.kind),
        None => format!("{newest_source}: {}", error.kind),
    })
}

/// An array, or one text with commas.
fn list<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of texts")]
    enum List {
        Items(Vec<String>),
        Text(String),
    }
    Ok(match List::deserialize(value)? {
        List::Items(items) => items,
        List::Text(text) => text.split(',').map(|item| item.trim().into()).collect(),
    })
}

fn networks<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<IpNet>, D::Error> {
    let network = |text: String| {
        text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
            D::Error::custom(format!("{text:?} is no address or network, such as 10.0.0.0/8"))
        })
    };
    list(value)?.into_iter().map(network).collect()
}
