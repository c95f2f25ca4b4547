//! Where Open-Meteo is, and how it is asked.

use std::fmt;
use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use biseo::{Language, Read, StubError, worded};
use reqwest::{Client, Response, Url, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;

const CONNECT_TIME: Duration = Duration::from_secs(5);
const REQUEST_TIME: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 1 << 20;

/// Open-Meteo, or a server of your own that runs it. The default is its free service.
#[derive(Default)]
pub struct Service {
    forecast: Endpoint,
    geocoding: Endpoint,
    key: Option<String>,
}

#[derive(Default)]
struct Endpoint {
    base_url: Option<String>,
    /// Built on the first call: loading root certificates would slow every command's start.
    client: OnceLock<Option<Client>>,
}

#[derive(Clone, Copy)]
pub(super) enum Api {
    Forecast,
    Geocoding,
}

/// Why the service gave no answer. It holds no URL, since that holds the key.
pub(super) enum Outage {
    Misconfigured,
    Unreachable,
    Denied,
    Status(u16),
    Unreadable,
}

impl From<StubError> for Outage {
    fn from(_: StubError) -> Self {
        Self::Unreachable
    }
}

impl Service {
    /// From `BISEO_WEATHER_URL`, `BISEO_GEOCODING_URL` and `BISEO_WEATHER_API_KEY`.
    pub fn from_env() -> Self {
        let variable = |name: &str| {
            Some(std::env::var(name).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
        };
        let endpoint = |name| Endpoint { base_url: variable(name), ..Endpoint::default() };
        Self {
            forecast: endpoint("BISEO_WEATHER_URL"),
            geocoding: endpoint("BISEO_GEOCODING_URL"),
            key: variable("BISEO_WEATHER_API_KEY"),
        }
    }

    /// The server that answers `/v1/forecast`.
    pub fn forecast_url(mut self, base_url: impl Into<String>) -> Self {
        self.forecast.base_url = Some(base_url.into());
        self
    }

    /// The server that answers `/v1/search`.
    pub fn geocoding_url(mut self, base_url: impl Into<String>) -> Self {
        self.geocoding.base_url = Some(base_url.into());
        self
    }

    /// A customer's key. With one, the default servers are those for customers.
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    pub(super) async fn get<T: DeserializeOwned>(
        &self,
        cx: &Read,
        api: Api,
        query: &[(&str, &str)],
    ) -> Result<T, Outage> {
        let name = match api {
            Api::Forecast => "forecast",
            Api::Geocoding => "geocoding",
        };
        let answer = cx.outside(name, query.iter().copied().collect(), self.fetch(api, query));
        serde_json::from_value(answer.await?).or(Err(Outage::Unreadable))
    }

    async fn fetch(&self, api: Api, query: &[(&str, &str)]) -> Result<Value, Outage> {
        let mut url = self.url(api).ok_or(Outage::Misconfigured)?;
        url.query_pairs_mut()
            .extend_pairs(query)
            .extend_pairs(self.key.iter().map(|key| ("apikey", key)));
        let client = self.endpoint(api).client.get_or_init(|| client_for(&url));
        let request = client.as_ref().ok_or(Outage::Unreachable)?.get(url);
        let response = request.send().await.or(Err(Outage::Unreachable))?;
        match response.status().as_u16() {
            200..300 => read_json(response).await,
            401 | 403 => Err(Outage::Denied),
            // A wrong key has the status of any other bad parameter.
            400 if read_json(response).await.is_ok_and(|it| blames_key(&it)) => Err(Outage::Denied),
            status => Err(Outage::Status(status)),
        }
    }

    fn endpoint(&self, api: Api) -> &Endpoint {
        match api {
            Api::Forecast => &self.forecast,
            Api::Geocoding => &self.geocoding,
        }
    }

    fn url(&self, api: Api) -> Option<Url> {
        let (host, route) = match api {
            Api::Forecast => ("api", "/v1/forecast"),
            Api::Geocoding => ("geocoding-api", "/v1/search"),
        };
        let tier = if self.key.is_some() { "customer-" } else { "" };
        let usual = format!("https://{tier}{host}.open-meteo.com");
        let mut url = Url::parse(self.endpoint(api).base_url.as_ref().unwrap_or(&usual)).ok()?;
        // People paste the address with as much of the route as their example had.
        let path = url.path().trim_end_matches('/').trim_end_matches(route).trim_end_matches("/v1");
        url.set_path(&format!("{path}{route}"));
        matches!(url.scheme(), "http" | "https").then_some(url)
    }
}

async fn read_json(mut response: Response) -> Result<Value, Outage> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.or(Err(Outage::Unreachable))? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(Outage::Unreadable);
        }
    }
    serde_json::from_slice(&body).or(Err(Outage::Unreadable))
}

fn blames_key(error: &Value) -> bool {
    error["reason"].as_str().is_some_and(|reason| reason.contains("API key"))
}

fn client_for(url: &Url) -> Option<Client> {
    // A redirect would take the key elsewhere.
    let mut client = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIME)
        .timeout(REQUEST_TIME);
    let host = url.host_str()?.trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        client = client.no_proxy();
    }
    if url.scheme() == "http" {
        // A bare container has no root certificates to load, and needs none here.
        client = client.tls_certs_only([]);
    }
    client.build().ok()
}

impl fmt::Debug for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Service").finish_non_exhaustive()
    }
}

impl Outage {
    pub fn cause(&self, language: Language) -> String {
        match self {
            Self::Misconfigured => worded!(
                language,
                "날씨 서비스 주소(BISEO_WEATHER_URL, BISEO_GEOCODING_URL)는 http:// 또는 https://로 시작해야 해요.",
                "The weather service's address (BISEO_WEATHER_URL, BISEO_GEOCODING_URL) must start with http:// or https://."
            ),
            Self::Unreachable => worded!(
                language,
                "날씨 서비스에 연결할 수 없어요.",
                "The weather service cannot be reached."
            ),
            Self::Status(429) => worded!(
                language,
                "날씨 서비스의 요청 한도를 넘었어요.",
                "The weather service's request limit has been reached."
            ),
            Self::Denied => worded!(
                language,
                "날씨 서비스가 접근을 거부했어요. BISEO_WEATHER_API_KEY를 확인해 주세요.",
                "The weather service denied access; check BISEO_WEATHER_API_KEY."
            ),
            Self::Status(status) => worded!(
                language,
                "날씨 서비스가 오류로 답했어요(HTTP {status}).",
                "The weather service answered with an error (HTTP {status})."
            ),
            Self::Unreadable => worded!(
                language,
                "날씨 서비스의 응답에 쓸 수 있는 자료가 없어요.",
                "The weather service's answer holds no usable data."
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(service: Service, api: Api) -> String {
        service.url(api).map(String::from).unwrap_or_default()
    }

    #[test]
    fn a_key_selects_the_customers_servers() {
        assert_eq!(
            url(Service::default(), Api::Forecast),
            "https://api.open-meteo.com/v1/forecast"
        );
        assert_eq!(
            url(Service::default().api_key("k"), Api::Geocoding),
            "https://customer-geocoding-api.open-meteo.com/v1/search"
        );
    }

    #[test]
    fn a_base_url_may_hold_part_of_the_route() {
        for end in ["", "/", "/v1", "/v1/", "/v1/forecast"] {
            let service = Service::default().forecast_url(format!("http://meteo.test/wx{end}"));
            assert_eq!(url(service, Api::Forecast), "http://meteo.test/wx/v1/forecast");
        }
        assert_eq!(url(Service::default().forecast_url("meteo.test:80"), Api::Forecast), "");
    }
}
