//! Numbers as people type and read them.

use std::fmt::Display;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::{Error, Result};
use crate::base::text::is_digits;

/// Keeps a typed power from taking long to compute; far above any generation or coordinate in range.
const MOST_BITS: u64 = 1 << 16;

/// Why a text is not a count.
enum CountError {
    Malformed,
    TooLarge,
}

/// Reads `1000`, `1,000`, `1e6`, `2.5e9` or `2^100`.
pub(crate) fn parse_count(text: &str) -> Result<BigUint> {
    parse_any_notation(text.trim()).map_err(|error| match error {
        CountError::Malformed => Error::invalid(format!("'{text}' is not a whole number such as 1000, 1e6 or 2^100")),
        CountError::TooLarge => Error::limit(format!("'{text}' is too large")),
    })
}

fn parse_any_notation(text: &str) -> Result<BigUint, CountError> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(parse_digits(base.trim())?, exponent.trim());
    }
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        return parse_scientific(mantissa, exponent);
    }
    // "1,5" may mean one and a half, so separators count only between groups of three.
    if text.split([',', '_']).skip(1).any(|group| group.len() != 3) {
        return Err(CountError::Malformed);
    }
    parse_digits(&text.replace([',', '_'], ""))
}

fn parse_scientific(mantissa: &str, exponent: &str) -> Result<BigUint, CountError> {
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scaled = parse_digits(&format!("{units}{decimals}"))? * power(10u8.into(), exponent)?;
    let divisor = BigUint::from(10u8).pow(decimals.len() as u32);
    if &scaled % &divisor != BigUint::ZERO {
        return Err(CountError::Malformed);
    }
    Ok(scaled / divisor)
}

fn parse_digits(digits: &str) -> Result<BigUint, CountError> {
    if digits.len() as u64 > MOST_BITS {
        return Err(CountError::TooLarge);
    }
    if !is_digits(digits) {
        return Err(CountError::Malformed);
    }
    digits.parse().map_err(|_| CountError::Malformed)
}

fn power(base: BigUint, exponent: &str) -> Result<BigUint, CountError> {
    match u32::try_from(parse_digits(exponent)?) {
        Ok(exponent) if base.bits() * u64::from(exponent) <= MOST_BITS => Ok(base.pow(exponent)),
        _ => Err(CountError::TooLarge),
    }
}

/// Reads `512MiB`, `4GiB`, `1.5G`, `200MB` or a number of bytes.
pub(crate) fn parse_bytes(text: &str) -> Result<u64> {
    let invalid = || Error::invalid(format!("'{text}' is not a size such as 512MiB or 4GiB"));
    let typed = text.trim().to_ascii_lowercase();
    let unit_start = typed.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(typed.len());
    let (amount, unit) = typed.split_at(unit_start);
    let amount: f64 = amount.trim().parse().map_err(|_| invalid())?;
    let size = amount * bytes_in_unit(unit).ok_or_else(invalid)?;
    if !(1.0..u64::MAX as f64).contains(&size) {
        return Err(invalid());
    }
    Ok(size as u64)
}

/// `unit` is in lower case. A prefix alone, such as `g`, is binary.
fn bytes_in_unit(unit: &str) -> Option<f64> {
    if unit.is_empty() || unit == "b" {
        return Some(1.0);
    }
    let (prefix, suffix) = unit.split_at_checked(1)?;
    let power = "kmgt".find(prefix)? as i32 + 1;
    match suffix {
        "b" => Some(1000f64.powi(power)),
        "" | "ib" => Some(1024f64.powi(power)),
        _ => None,
    }
}

/// Reads `WxH`, both at least 1.
pub(crate) fn parse_size(text: &str) -> Result<(u64, u64)> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Ok(width @ 1..) = width.trim().parse()
        && let Ok(height @ 1..) = height.trim().parse()
    {
        return Ok((width, height));
    }
    Err(Error::invalid(format!("'{text}' is not a size such as 500x500")))
}

/// An integer's sign, which may be empty, and its digits.
fn split_sign(integer: &str) -> (&str, &str) {
    let digits = integer.trim_start_matches('-');
    integer.split_at(integer.len() - digits.len())
}

/// An integer with commas between its thousands: `1,234,567`.
pub(crate) fn grouped(integer: impl Display) -> String {
    let text = integer.to_string();
    let (sign, digits) = split_sign(&text);
    let mut result = sign.to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            result.push(',');
        }
        result.push(digit);
    }
    result
}

/// An integer, grouped up to twelve digits and like `1.27e30` beyond.
pub(crate) fn short(integer: impl Display) -> String {
    let text = integer.to_string();
    let (sign, digits) = split_sign(&text);
    if digits.len() <= 12 {
        return grouped(text);
    }
    let first_four = digits.bytes().take(4).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    let mut hundredths = (first_four + 5) / 10;
    let mut exponent = digits.len() - 1;
    if hundredths == 1000 {
        // Rounding has carried into a new digit.
        hundredths = 100;
        exponent += 1;
    }
    format!("{sign}{}.{:02}e{exponent}", hundredths / 100, hundredths % 100)
}

/// A size such as `1.5 GiB`.
pub(crate) fn bytes(size: u64) -> String {
    const UNITS: [&str; 5] = ["bytes", "KiB", "MiB", "GiB", "TiB"];
    let power = (size.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = format!("{:.1}", size as f64 / (1u64 << (10 * power)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[power])
}

/// The count, or `u64::MAX` if it is larger. For loops, which would never get that far anyway.
pub(crate) fn saturating_u64(count: &BigUint) -> u64 {
    u64::try_from(count).unwrap_or(u64::MAX)
}

/// A count as a finite float, for rates, shares and graphs. The last generation is just past the largest float.
pub(crate) fn approximately(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_every_spelling() {
        for (text, value) in [("1000", 1000u64), ("1,000", 1000), ("1e6", 1_000_000), ("2.5e1", 25), ("2^10", 1024)] {
            assert_eq!(parse_count(text), Ok(value.into()), "{text}");
        }
        for text in ["", "-1", "+1", "1.5", "1,5", "2.55e1", "e3", "2^", "ten", "9^99999999999", "1e999999"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_read_and_shown() {
        for (text, value) in [("512MiB", 512 << 20), ("1.5g", 3 << 29), ("2 MB", 2_000_000), ("4096", 4096)] {
            assert_eq!(parse_bytes(text), Ok(value), "{text}");
        }
        for text in ["", "0", "-1GiB", "lots", "1XiB", "1ib", "1gé"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
        assert_eq!([bytes(3 << 29), bytes(128 << 20), bytes(0)], ["1.5 GiB", "128 MiB", "0 bytes"]);
    }

    #[test]
    fn large_numbers_are_shortened() {
        assert_eq!([short(-1234567), short(1u128 << 100)], ["-1,234,567", "1.27e30"]);
        assert_eq!(short(9_999_999_999_999u64), "1.00e13");
    }
}
