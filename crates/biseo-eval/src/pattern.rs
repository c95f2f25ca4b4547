//! Whether a value is what a case expects.

use biseo_core::text::{fold, plain};
use serde_json::Value;

/// How much of an object a pattern must name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Part,
}

pub(crate) fn fits(pattern: &Value, value: &Value, extent: Extent) -> bool {
    let only = pattern.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
    match (only.map(|(name, operand)| (&**name, operand)), pattern, value) {
        (Some(("one_of", Value::Array(choices))), ..) => {
            choices.iter().any(|choice| fits(choice, value, extent))
        }
        (Some(("any", Value::Bool(true))), ..) => true,
        (Some(("contains", part)), _, Value::Array(items)) => {
            items.iter().any(|item| fits(part, item, extent))
        }
        (Some(("contains", part)), _, Value::String(text)) => {
            fold(text).contains(&fold(&plain(part)))
        }
        (_, Value::Object(wanted), Value::Object(fields)) => {
            let is_named =
                |(name, field): (&String, &Value)| wanted.contains_key(name) || field.is_null();
            wanted.iter().all(|(name, inner)| fits(inner, &value[name], extent))
                && (extent == Extent::Part || fields.iter().all(is_named))
        }
        (_, Value::Array(wanted), Value::Array(items)) => {
            let paired = || pair(wanted, items, |inner, item| fits(inner, item, extent));
            wanted.len() == items.len() && paired().iter().all(Option::is_some)
        }
        // Absent fields are not stored, and an empty list is one.
        (_, Value::Array(wanted), Value::Null) => wanted.is_empty(),
        (_, Value::Number(wanted), Value::Number(number)) => {
            wanted == number
                || (wanted.is_f64() || number.is_f64()) && wanted.as_f64() == number.as_f64()
        }
        // YAML reads a title such as 2026 as a number.
        (_, Value::String(_) | Value::Number(_), Value::String(text)) => {
            fold(&plain(pattern)) == fold(text)
        }
        _ => pattern == value,
    }
}

/// Gives as many of `wanted` as possible an item of their own: for each, that item's index.
pub(crate) fn pair<W, I>(
    wanted: &[W],
    items: &[I],
    fits: impl Fn(&W, &I) -> bool,
) -> Vec<Option<usize>> {
    let options = |one| Vec::from_iter((0..items.len()).filter(|index| fits(one, &items[*index])));
    let options = Vec::from_iter(wanted.iter().map(options));
    let (mut holders, mut paired) = (vec![None; items.len()], vec![None; wanted.len()]);
    for seeker in 0..wanted.len() {
        // Breadth first, for a chain of swaps that ends at a free item.
        let mut reached_from: Vec<Option<usize>> = vec![None; items.len()];
        let (mut line, mut free) = (std::collections::VecDeque::from([seeker]), None);
        while let (Some(asking), None) = (line.pop_front(), free) {
            for &item in &options[asking] {
                if reached_from[item].is_none() {
                    reached_from[item] = Some(asking);
                    line.extend(holders[item]);
                    free = free.or(holders[item].is_none().then_some(item));
                }
            }
        }
        while let Some((item, taker)) = free.and_then(|item| Some((item, reached_from[item]?))) {
            holders[item] = Some(taker);
            free = paired[taker].replace(item);
        }
    }
    paired
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    #[test]
    fn patterns_allow_what_they_say_and_no_more() {
        for (pattern, value, expected) in [
            (json!("Lunch"), json!("lunch"), true),
            (json!("Lunch"), json!("lunch today"), false),
            (json!(2026), json!("2026"), true),
            (json!(1), json!(1.0), true),
            (json!(9_007_199_254_740_993_u64), json!(9_007_199_254_740_992_u64), false),
            (json!(null), json!(""), false),
            (json!({"one_of": ["a", null]}), json!(null), true),
            (json!({"contains": "치과"}), json!("치과 예약"), true),
            (json!({"contains": "치과"}), json!(null), false),
            (json!([{"contains": "a"}, "ab"]), json!(["ab", "a"]), true),
            (json!(["a", "a"]), json!(["a", "b"]), false),
            (json!(["a"]), json!(["a", "a"]), false),
            (json!({"a": 1}), json!({"a": 1, "b": 2}), false),
        ] {
            assert_eq!(fits(&pattern, &value, Extent::Whole), expected, "{pattern} and {value}");
        }
        assert!(fits(&json!({"a": 1}), &json!({"a": 1, "b": 2}), Extent::Part));
    }

    fn most_pairs(rows: &[u8], taken: u8) -> usize {
        let Some((first, rest)) = rows.split_first() else { return 0 };
        let free = (0..5).filter(|item| first & !taken & 1 << item != 0);
        free.map(|item| 1 + most_pairs(rest, taken | 1 << item))
            .fold(most_pairs(rest, taken), usize::max)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn pairing_finds_as_many_as_trying_every_way(rows in prop::collection::vec(0..32_u8, 0..6)) {
            let paired = pair(&rows, &[0, 1, 2, 3, 4], |row, item| row & 1 << item != 0);
            let items = std::collections::BTreeSet::from_iter(paired.iter().flatten());
            prop_assert_eq!(items.len(), paired.iter().flatten().count());
            prop_assert_eq!(items.len(), most_pairs(&rows, 0));
            prop_assert!(rows.iter().zip(&paired).all(|(row, item)| item.is_none_or(|it| row & 1 << it != 0)));
        }
    }
}
