//! Reads numbers without ever rounding to, or among, whole numbers.

use serde_json::Number;

/// The value of a JSON number, or `None` if it is malformed or would become another whole number.
pub(super) fn read(literal: &str) -> Option<Number> {
    let number: Number = literal.parse().ok()?;
    let float = number.as_f64()?;
    if !number.is_f64() || float.fract() != 0.0 || is_exact(literal, &number) {
        return Some(number);
    }
    // Such as 9007199254740993.0, which an integer holds and a float does not.
    let (whole, fraction) = literal.split_once('.')?;
    let whole: Number = whole.parse().ok()?;
    (!whole.is_f64() && fraction.bytes().all(|digit| digit == b'0')).then_some(whole)
}

/// Whether `number` prints with the same significant digits as `literal`.
pub(super) fn is_exact(literal: &str, number: &Number) -> bool {
    significant_digits(literal) == significant_digits(&number.to_string())
}

/// `3.0` as `3`, which is what an integer field deserialises from.
pub(super) fn as_integer(number: &Number) -> Option<Number> {
    let float = number.as_f64().filter(|_| number.is_f64())?;
    let whole: i128 = float.to_string().parse().ok()?;
    Number::from_i128(whole)
}

fn significant_digits(literal: &str) -> String {
    let mantissa = literal.split(['e', 'E']).next().unwrap_or_default();
    let digits: String = mantissa.chars().filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').to_owned()
}
