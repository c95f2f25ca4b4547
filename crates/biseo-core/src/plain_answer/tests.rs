use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::{choice, decision};

const YES: &str = "응|네|넵|예|ㅇㅇ|ㅇㅋ|그래|좋아요|승인|승인합니다|승인해 줘|네, 저장해 주세요|응 저장해줘|네네|응응|\
    네~|응ㅎㅎ|ㅇㅇ ㅋㅋ|네!!|넵 부탁드립니다|그렇게 해주세요|진행해 주세요|응 삭제해줘|네 지워 주세요|그래 해줘|\
    네 맞아요|yes|Y|YES!|ok|OK.|okay|sure|yes please|Yes, go ahead|yep, save it|yes, delete it|ｙｅｓ|👍";
const NO: &str = "아니|아니요|아뇨|ㄴㄴ|취소|취소해줘|취소할게요|싫어|안 돼|아니 됐어|아니요, 괜찮아요|하지 마|\
    저장하지 마세요|아니 삭제하지 마|no|N|No.|no thanks|No, thank you|nope|cancel|don’t|please don't";
const NEITHER: &str = "|...|ㅋㅋ|응 근데 4시로|아니 4시로|네?|네？|yes?|네 시에|네 시|네 명|네 번째|no, make it 4|yes no|\
    네 취소해줘|응 아니|아니 해줘|아니 저장해줘|네 하지 마|응 저장하지 마|저장해줘|삭제해줘|해줘|그래서|그래도|예약|예약해줘|\
    응원해줘|좋아해|ㅇㅎ|괜찮아요|네 됐어요|네 안 돼요|승인 안 해|noon|yesterday|no problem|not sure|ok but later|\
    ok, delete it|yeah right|thanks|please|yes 4|yes 👎|don't go ahead";

#[test]
fn plain_answers_are_read_in_any_normal_form() {
    for (texts, expected) in [(YES, Some(true)), (NO, Some(false)), (NEITHER, None)] {
        for text in texts.split('|') {
            assert_eq!(decision(text), expected, "{text}");
            assert_eq!(decision(&text.nfd().collect::<String>()), expected, "{text}");
        }
    }
}

fn assert_choices(labels: &[&str], cases: &[(&str, Option<usize>)]) {
    for (texts, expected) in cases {
        for text in texts.split('|') {
            assert_eq!(choice(text, labels), *expected, "{text}");
        }
    }
}

#[test]
fn korean_choices() {
    assert_choices(
        &[
            "팀회의 7월 14일(화) 12시 (민수)",
            "회의 7월 15일(수) 15:00 (지영)",
            "치과 7월 17일(금) 10:00",
        ],
        &[
            ("1|1.|첫 번째|첫째|처음 거|민수랑 하는 거|화요일 거요|14일", Some(0)),
            ("2|2번|2 번|2번이요|2번째 걸로 해줘|두 번째 거요|두번째꺼|#2|(2)|２", Some(1)),
            ("지영 님이랑 회의|15:00|두 번째 회의|7월 15일", Some(1)),
            ("마지막|맨 마지막 거|치과|치과요|3이요", Some(2)),
            ("|0|4|-1|1.5|2시|2번?|2번 말고|1번 2번|두 번|이번|네|그거|회의|7월", None),
            ("치과 지워줘|내일 치과 저장해줘|첫 번째 치과|민수 지영", None),
        ],
    );
}

#[test]
fn english_choices() {
    assert_choices(
        &[
            "Team lunch, Fri Jul 10 12:00, with Alice",
            "Team lunch, Mon Jul 13 12:00, with Bob",
            "First aid course, Tue Jul 14",
        ],
        &[
            ("first|one|number one|the one with Alice|the Friday one", Some(0)),
            ("the second one|2nd|two|option 2 please|the second lunch|BOB", Some(1)),
            ("last|the last one|first aid", Some(2)),
            ("the one|lunch|not the second one|2 pm|fourth|ali|book lunch with Bob", None),
        ],
    );
    assert_choices(&[], &[("1|one|last|lunch", None)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_yes_with_a_number_or_a_question_is_no_decision(
        yes in proptest::sample::select(YES.split('|').collect::<Vec<_>>()),
        more in "\\PC{0,4}[0-9?]\\PC{0,4}",
    ) {
        prop_assert_eq!(decision(&format!("{yes} {more}")), None);
    }

    #[test]
    fn a_choice_is_one_of_the_labels(
        text in "[0-9#번째거요 a-z마지막]{0,6}|\\PC{0,8}",
        labels in proptest::collection::vec("\\PC{0,8}", 0..4),
    ) {
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        prop_assert!(choice(&text, &labels).is_none_or(|index| index < labels.len()));
    }
}
