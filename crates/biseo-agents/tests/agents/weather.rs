//! The weather agent, with a scripted model and a stand-in for Open-Meteo on loopback.

use crate::open_meteo::OpenMeteo;
use biseo::testing::ScriptedModel;
use biseo::{CallOutcome, Check, Clock, Runtime, Session, Status, Turn, User};
use biseo_agents::weather::{self, Service};
use jiff::ZonedDateTime;
use serde_json::{Value, json};

const KEY: &str = "secret-key";

struct Desk {
    meteo: OpenMeteo,
    model: ScriptedModel,
    session: Session,
}

impl Desk {
    async fn new() -> Self {
        let now: ZonedDateTime = "2026-07-08T08:00:00+09:00[Asia/Seoul]".parse().unwrap();
        let (meteo, model) = (OpenMeteo::start(), ScriptedModel::new());
        let service =
            Service::default().forecast_url(&meteo.url).geocoding_url(&meteo.url).api_key(KEY);
        let runtime = Runtime::builder(crate::empty_store(), model.clone())
            .clock(Clock::fixed(now.timestamp()))
            .agent(weather::agent_on(service));
        let me = User::new("me").zone(now.time_zone().clone());
        let session = runtime.build().await.unwrap().session("weather", &me, "s").unwrap();
        Self { meteo, model, session }
    }

    async fn call(&self, message: &str, tool: &str, args: Value) -> Turn {
        self.model.calls(tool, args);
        self.session.send(message).await.unwrap()
    }

    async fn today(&self, city: &str) -> Turn {
        self.call("날씨", "get_today_weather", json!({"city": city})).await
    }

    async fn state(&self) -> Value {
        self.session.state().await.unwrap().into()
    }

    /// The latitude and the days of the newest forecast request.
    fn asked(&self) -> [String; 3] {
        let query = self.meteo.heard().pop().unwrap();
        ["latitude", "start_date", "end_date"].map(|name| query[name].clone())
    }
}

fn asks(turn: &Turn) -> bool {
    turn.status == Status::Done && turn.calls[0].refused_by == Some(Check::Question)
}

fn hit(name: &str, region: &str, latitude: f64, population: u64) -> Value {
    json!({"name": name, "admin1": region, "country": "US", "latitude": latitude, "longitude": 1.0, "population": population})
}

#[tokio::test]
async fn the_city_and_the_day_carry_over() {
    let desk = Desk::new().await;
    assert_eq!(
        desk.today("서울").await.reply,
        "서울 날씨예요.\n- 오늘 7월 8일(수): 약한 비, 지금 24°C, 최저 0°C, 최고 28°C, 강수 확률 80%\n\n\
         출처: Open-Meteo https://open-meteo.com/ (CC BY 4.0)"
    );
    assert_eq!(desk.state().await, json!({"last_city": "서울"}));
    let query = desk.meteo.heard().pop().unwrap();
    assert_eq!([&query["timezone"], &query["apikey"]], ["auto", KEY]);

    let tomorrow = desk.call("내일은?", "get_tomorrow_weather", json!({})).await;
    assert!(tomorrow.reply.contains("내일 7월 9일(목)") && !tomorrow.reply.contains("지금"));
    assert_eq!(desk.asked(), ["37.57", "2026-07-09", "2026-07-09"]);

    let busan = desk.call("And Busan?", "repeat_for_city", json!({"city": "Busan"})).await;
    assert!(
        busan.reply.starts_with("The weather in Busan:\n- Tomorrow, Thu, Jul 9: light rain, low")
    );
    assert_eq!(desk.asked(), ["35.18", "2026-07-09", "2026-07-09"]);
    desk.today("").await;
    assert_eq!(desk.state().await, json!({"last_city": "부산"}));
}

#[tokio::test]
async fn with_no_city_it_asks_and_the_answer_keeps_the_day() {
    let desk = Desk::new().await;
    assert!(asks(&desk.call("주말은?", "get_forecast", json!({"when": "이번 주말"})).await));
    assert!(desk.meteo.heard().is_empty() && desk.state().await["last_city"].is_null());
    desk.call("대전", "repeat_for_city", json!({"city": "대전"})).await;
    assert_eq!(desk.asked(), ["36.35", "2026-07-11", "2026-07-12"]);
}

#[tokio::test]
async fn usual_spellings_need_no_geocoder() {
    let desk = Desk::new().await;
    let decomposed = "\u{1109}\u{1165}\u{110B}\u{116E}\u{11AF}";
    for (city, spellings) in [
        (
            "서울",
            &["서울특별시", "서울은", "SEOUL", "서울 마포구", "Seoul, South Korea", decomposed][..],
        ),
        ("부산", &["부산광역시", "부산에서는", "Pusan", " 부산? "]),
        ("수원", &["수원시", "경기도 수원시", "Suwon-si", "Suwon, Gyeonggi"]),
        ("제주", &["제주도", "제주시", "Jeju Island"]),
        ("경기 광주", &["경기도 광주시"]),
    ] {
        for spelling in spellings {
            desk.today(spelling).await;
            assert_eq!(desk.state().await["last_city"], city, "{spelling}");
        }
    }
    assert!(desk.meteo.heard().iter().all(|query| !query.contains_key("name")));
}

#[tokio::test]
async fn a_shared_name_or_a_province_is_a_question() {
    let desk = Desk::new().await;
    assert!(asks(&desk.today("강원도").await));
    assert!(desk.today("광주").await.reply.ends_with("1. 광주광역시\n2. 경기 광주"));
    desk.session.send("2번").await.unwrap();
    desk.call("내일은?", "get_tomorrow_weather", json!({})).await;
    assert_eq!(desk.asked()[0], "37.43");
}

#[tokio::test]
async fn other_places_come_from_the_geocoder() {
    let desk = Desk::new().await;
    desk.meteo.knows(
        "Paris",
        json!([hit("Paris", "Texas", 33.0, 25_000), hit("Paris", "IDF", 48.0, 2_000_000)]),
    );
    assert!(desk.today("Paris").await.reply.starts_with("Paris (IDF, US) 날씨예요."));
    desk.today("Paris Texas").await;
    assert_eq!(
        (&*desk.asked()[0], desk.state().await),
        ("33", json!({"last_city": "Paris, Texas"}))
    );

    desk.meteo.knows(
        "Salem",
        json!([hit("Salem", "Oregon", 44.0, 170_000), hit("Salem", "Maine", 42.0, 90_000)]),
    );
    assert!(asks(&desk.today("Salem").await));
    desk.session.send("Maine").await.unwrap();
    assert_eq!(desk.asked()[0], "42");

    desk.meteo.knows("거창", json!([hit("거창", "전북", 1.0, 0)]));
    desk.meteo.knows("거창군", json!([hit("거창군", "경남", 35.0, 60_000)]));
    desk.today("거창은").await;
    assert_eq!(desk.asked()[0], "35");

    assert!(asks(&desk.today("Nowhere&count=1").await));
    assert_eq!(desk.meteo.heard().pop().unwrap()["name"], "Nowhere&count=1");
    assert_eq!(desk.state().await["last_city"], "거창군");
}

#[tokio::test]
async fn the_geocoder_resolves_a_region() {
    let desk = Desk::new().await;
    let michigan = hit("Jackson", "Michigan", 42.0, 30_000);
    desk.meteo.knows("Jackson", json!([hit("Jackson", "Mississippi", 32.0, 170_000), michigan]));
    desk.meteo.knows("Jackson, MI", json!([michigan]));
    for city in ["Jackson, MI", "Jackson MI", "Jackson, Mich", "Jackson, Michigan, USA"] {
        assert!(desk.today(city).await.reply.starts_with("Jackson (Michigan, US)"), "{city}");
    }
}

#[tokio::test]
async fn accents_and_omitted_zeros_lose_no_place() {
    let desk = Desk::new().await;
    desk.meteo.knows(
        "Bogota",
        json!([hit("Bogotá", "D.C.", 4.0, 7_000_000), hit("Bogota", "New Jersey", 40.0, 8_000)]),
    );
    desk.today("Bogota").await;
    assert_eq!(desk.asked()[0], "4");

    desk.meteo.knows("Meridian", json!([{"name": "Meridian", "latitude": 51.0}]));
    desk.today("Meridian").await;
    assert_eq!(desk.meteo.heard().pop().unwrap()["longitude"], "0");
}

#[tokio::test]
async fn a_strong_storm_is_not_called_hail() {
    let desk = Desk::new().await;
    for code in [96, 97] {
        let daily = json!({"time": ["2026-07-08"], "weather_code": [code]});
        desk.meteo.answers(200, json!({"daily": daily}).to_string());
        assert!(desk.today("서울").await.reply.contains(": 강한 뇌우\n"), "{code}");
    }
}

#[tokio::test]
async fn days_beyond_the_forecast_are_refused_or_named() {
    let desk = Desk::new().await;
    let week = desk.call("날씨", "get_forecast", json!({"city": "서울", "when": "이번 주"})).await;
    assert_eq!((desk.asked()[1].as_str(), week.warnings.len()), ("2026-07-08", 0));
    let month = desk.call("날씨", "get_forecast", json!({"when": "이번 달"})).await;
    assert_eq!(
        (desk.asked()[2].as_str(), &*month.warnings[0].code),
        ("2026-07-22", "forecast_cut")
    );
    desk.model.calls("get_forecast", json!({"when": "12월 25일"})).says("너무 멀어요.");
    assert_eq!(desk.session.send("날씨").await.unwrap().calls[0].outcome, CallOutcome::Refused);
    assert_eq!(desk.meteo.heard().len(), 2);
}

#[tokio::test]
async fn gaps_and_unknown_codes_are_left_out() {
    let desk = Desk::new().await;
    let daily = json!({"time": ["2026-07-11"], "weather_code": [42], "temperature_2m_max": [30], "temperature_2m_min": [null]});
    desk.meteo.answers(200, json!({"daily": daily}).to_string());
    let turn = desk
        .call("Weather?", "get_forecast", json!({"city": "Seoul", "when": "this weekend"}))
        .await;
    assert!(
        turn.reply.contains("- Sat, Jul 11: high 30°C\n- Sun, Jul 12: no data"),
        "{}",
        turn.reply
    );
}

#[tokio::test]
async fn an_outage_is_said_and_no_model_gets_to_fill_the_gap() {
    let desk = Desk::new().await;
    for (status, body, cause) in [
        (0, "", "연결할 수 없어요"),
        (429, r#"{"error": true, "reason": "limit"}"#, "한도"),
        (400, r#"{"error": true, "reason": "The supplied API key is invalid."}"#, "_API_KEY"),
        (400, r#"{"error": true, "reason": "out of range"}"#, "HTTP 400"),
        (401, "", "_API_KEY"),
        (503, KEY, "HTTP 503"),
        (302, "", "HTTP 302"),
        (200, "<html>", "자료가 없어요"),
        (200, r#"{"daily": {"time": []}}"#, "자료가 없어요"),
    ] {
        desk.meteo.answers(status, body.into());
        let asked_before = desk.model.requests().len();
        let turn = desk.today("대전").await;
        assert!(turn.reply.contains(cause) && !turn.reply.contains('°'), "{}", turn.reply);
        assert_eq!(turn.warnings[0].code, "weather_unavailable");
        assert_eq!(desk.model.requests().len(), asked_before + 1);
    }
    desk.meteo.answers(503, String::new());
    assert_eq!(desk.today("Paris").await.warnings[0].code, "weather_unavailable");
    assert_eq!(desk.state().await, json!({"last_city": "대전"}));
    assert!(!json!(desk.session.trace().await.unwrap()).to_string().contains(KEY));
}
