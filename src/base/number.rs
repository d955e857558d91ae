//! Numbers as people type and read them.

use std::fmt::Display;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::error::{Error, Result};

/// Keeps a typed power from taking long to compute; far above any generation or coordinate in range.
const MOST_BITS: u64 = 1 << 16;

/// Reads `1000`, `1,000`, `1e6`, `2.5e9` or `2^100`.
pub(crate) fn parse_count(text: &str) -> Result<BigUint> {
    let invalid = || Error::invalid(format!("'{text}' is not a whole number such as 1000, 1e6 or 2^100"));
    let too_large = || Error::limit(format!("'{text}' is too large"));
    let whole = |digits: &str| {
        let is_plain = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
        if digits.len() as u64 > MOST_BITS {
            return Err(too_large());
        }
        digits.parse::<BigUint>().ok().filter(|_| is_plain).ok_or_else(invalid)
    };
    let power = |base: BigUint, exponent: &str| match u32::try_from(whole(exponent)?) {
        Ok(exponent) if base.bits() * u64::from(exponent) <= MOST_BITS => Ok(base.pow(exponent)),
        _ => Err(too_large()),
    };

    let typed = text.trim();
    if let Some((base, exponent)) = typed.split_once('^') {
        return power(whole(base.trim())?, exponent.trim());
    }
    if let Some((mantissa, exponent)) = typed.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = whole(&format!("{units}{decimals}"))? * power(10u8.into(), exponent)?;
        let divisor = BigUint::from(10u8).pow(decimals.len() as u32);
        return if &scaled % &divisor == BigUint::ZERO { Ok(scaled / divisor) } else { Err(invalid()) };
    }
    // "1,5" may mean one and a half, so separators count only between groups of three.
    if typed.split([',', '_']).skip(1).any(|group| group.len() != 3) {
        return Err(invalid());
    }
    whole(&typed.replace([',', '_'], ""))
}

/// Reads `512MiB`, `4GiB`, `1.5G`, `200MB` or a number of bytes.
pub(crate) fn parse_bytes(text: &str) -> Result<u64> {
    let invalid = || Error::invalid(format!("'{text}' is not a size such as 512MiB or 4GiB"));
    let typed = text.trim().to_ascii_lowercase();
    let (amount, unit) = typed.split_at(typed.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(typed.len()));
    let power = unit.chars().next().and_then(|prefix| "kmgt".find(prefix)).map_or(0, |index| index as i32 + 1);
    let base: f64 = match &unit[usize::from(power > 0)..] {
        "b" => 1000.0,
        "" => 1024.0,
        "ib" if power > 0 => 1024.0,
        _ => return Err(invalid()),
    };
    let size = amount.trim().parse::<f64>().map_err(|_| invalid())? * base.powi(power);
    if (1.0..u64::MAX as f64).contains(&size) { Ok(size as u64) } else { Err(invalid()) }
}

/// Reads `WxH`, both at least 1.
pub(crate) fn parse_size(text: &str) -> Result<(u64, u64)> {
    let side = |digits: &str| digits.trim().parse::<u64>().ok().filter(|&side| side > 0);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| Error::invalid(format!("'{text}' is not a size such as 500x500")))
}

/// An integer with its thousands apart: `1,234,567`.
pub(crate) fn grouped(integer: impl Display) -> String {
    let text = integer.to_string();
    let digits = text.trim_start_matches('-');
    let mut result = text[..text.len() - digits.len()].to_owned();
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
    let digits = text.trim_start_matches('-');
    if digits.len() <= 12 {
        return grouped(text);
    }
    let sign = &text[..text.len() - digits.len()];
    let leading = (digits.bytes().take(4).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')) + 5) / 10;
    let (leading, exponent) = if leading == 1000 { (100, digits.len()) } else { (leading, digits.len() - 1) };
    format!("{sign}{}.{:02}e{exponent}", leading / 100, leading % 100)
}

/// A size such as `1.5 GiB`.
pub(crate) fn bytes(size: u64) -> String {
    const UNITS: [&str; 5] = ["bytes", "KiB", "MiB", "GiB", "TiB"];
    let power = (size.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = format!("{:.1}", size as f64 / (1u64 << (10 * power)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[power])
}

/// A count in machine range, for work that goes one by one and so would never finish a larger one.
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
