use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{Example, numerals};
use crate::model::{Effect, ToolSpec};

fn schema() -> Value {
    json!({"properties": {"n": {"type": "integer"}, "x": {"type": "number"}}})
}

fn value(marked: &str) -> Option<Value> {
    let arguments = Example::parse(Some("tool"), marked).unwrap().arguments(&schema()).ok()?;
    arguments.get("n").or(arguments.get("x")).cloned()
}

#[test]
fn a_number_is_read_as_people_write_it() {
    let integers = [
        ("[n 0]", 0_i64),
        ("[n 8,500]", 8500),
        ("[n 23,000원]", 23_000),
        ("[n 3만원]", 30_000),
        ("[n 3만]으로", 30_000),
        ("[n 3만]이요", 30_000),
        ("[n 3만] 이체해줘", 30_000),
        ("[n 3만] 이번 달", 30_000),
        ("[n 5 만 원]", 50_000),
        ("[n 1.1만]", 11_000),
        ("[n 2만 3천원]", 23_000),
        ("[n 2만 500원]", 20_500),
        ("[n 만 오천원]", 15_000),
        ("[n 만원]", 10_000),
        ("[n 삼십오]개", 35),
        ("[n 이십일 명]", 21),
        ("[n 1억 2천만 원]", 120_000_000),
        ("[n 30일]", 30),
        ("[n 3] 만들어줘", 3),
        ("[n 15분]만", 15),
        ("[n 15k]", 15_000),
        ("[n 5km]", 5),
        ("[n 1.5 million won]", 1_500_000),
        ("[n two hundred and forty-five]", 245),
        ("[n $1,200].", 1200),
        ("[n -500]", -500),
        ("[n -$500]", -500),
        ("[n 마이너스 3만원]", -30_000),
        ("[n=- Deduct] [n 2천]", -2000),
        ("[n=2 두] 개", 2),
        ("taxi - [n 500]", 500),
        ("3/5 [n 500], 2 people", 500),
    ];
    for (marked, expected) in integers {
        assert_eq!(value(marked), Some(expected.into()), "{marked}");
    }
    for (marked, expected) in [("[x 1,234.5]", 1234.5), ("[x .5]", 0.5), ("[x -0.1%]", -0.1)] {
        assert_eq!(value(marked), Some(expected.into()), "{marked}");
    }
}

#[test]
fn a_part_of_a_number_or_an_unclear_one_is_not_read() {
    let cases = [
        "[n 3]만원|2만 [n 3천원]|[n 12],000|12,[n 500]|-[n 500]|minus [n 5]|[n 1].5|[n 2] million",
        "[n 1.5]|[n 12.000]|[n 1.2345k]|[n 99999999999999999999]|[n=- Deduct] [n -2]",
        "[x 3-5]|3[x -5]|3-[x 5]|[x 3] ~ 5|[x 3만원]~5만원|[x 2026]-01-02|10:[x 30]|[x 1]/2|[x 1.2.3]",
        "[x 1,5]|[x 12] 000|[x 007]|[x 2만 5]|[x 1억 5천]|[x 3천 2천원]|[x 5M]|[x 2] and a half",
        "[x 이천] 출장|[x 천]장|몇 [x 만원]|[x 삼사만원]|a few [x thousand]|taxi[x -500]|[x 3 5]",
    ];
    for marked in cases.iter().flat_map(|line| line.split('|')) {
        assert_eq!(value(marked), None, "{marked}");
    }
}

#[test]
fn a_calls_number_is_marked_whole() {
    let tool = ToolSpec::new("tool", "", Effect::Write, schema());
    let (example, _) =
        Example::of_call("1500 말고 5백, 3만원", &tool, &json!({"n": 500, "x": 3e4}));
    assert_eq!(example.marked(), "1500 말고 [n 5백], [x 3만]원");
}

fn with_commas(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        more => format!("{},{:03}", with_commas(more), number % 1000),
    }
}

fn in_korean(number: u64, space: &str) -> String {
    let powers = [(100_000_000, "억"), (10_000, "만"), (1000, "천"), (100, "백"), (10, "십")];
    match powers.iter().find(|(power, _)| number >= *power) {
        None => ["", "일", "이", "삼", "사", "오", "육", "칠", "팔", "구"][number as usize].into(),
        Some((power, name)) => {
            let times = if number / power == 1 && *power < 10_000 { 0 } else { number / power };
            let gap = if *power >= 10_000 && number % power >= 10 { space } else { "" };
            format!("{}{name}{gap}{}", in_korean(times, space), in_korean(number % power, space))
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_written_number_reads_back(
        high in 1..10_000_u64,
        low in 100..10_000_u64,
        hundred_millions in prop_oneof![Just(0), 1..10_000_u64],
        minus in any::<bool>(),
    ) {
        let number = hundred_millions * 100_000_000 + high * 10_000 + low;
        let forms = [
            number.to_string(),
            format!("${}", with_commas(number)),
            format!("{}.{:03}k", number / 1000, number % 1000),
            format!("{}만 {low}원", with_commas(number / 10_000)),
            format!("{}원", in_korean(number, "")),
            format!("{} 원", in_korean(number, " ")),
        ];
        let (sign, expected) = if minus { ("-", -(number as i64)) } else { ("", number as i64) };
        for form in forms {
            prop_assert_eq!(value(&format!("pay [n {sign}{form}] now")), Some(expected.into()), "{}", form);
        }
    }

    #[test]
    fn any_text_has_its_numbers_in_order(
        text in "([0-9]{1,3}|9{15,45}|[-−,.~:$ k일이오십백천만억원é]|billion|twenty|minus|and ){0,16}"
    ) {
        let all = numerals(&text);
        prop_assert!(all.is_sorted_by(|a, b| a.range.end <= b.range.start));
        for numeral in all {
            prop_assert!(text.get(numeral.range).is_some_and(|words| !words.is_empty()));
            prop_assert!(numeral.value.is_none_or(|it| it.parse::<serde_json::Number>().is_ok()));
        }
    }
}
