//! The step from which the engines build their hashes.

/// The two halves of the 128-bit product, combined. Every bit of both words reaches the upper half of the result.
#[inline(always)]
pub(crate) fn folded_product(a: u64, b: u64) -> u64 {
    // WebAssembly has no such product, and the compiler would call a slow function for it. An estimate of the upper half
    // will not do: the memo of `tiles` then collides so often that it is four times as slow.
    if cfg!(target_family = "wasm") {
        return a.wrapping_mul(b) ^ high_product(a, b);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// The upper half of the 128-bit product, by long multiplication.
#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    const LOW: u64 = u32::MAX as u64;
    let first = (a >> 32) * (b & LOW) + (((a & LOW) * (b & LOW)) >> 32);
    let second = (a & LOW) * (b >> 32) + (first & LOW);
    (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_multiplication_keeps_every_carry() {
        let words = [0, 1, u32::MAX.into(), 1 << 32, 0x9e37_79b9_7f4a_7c15, u64::MAX - 1, u64::MAX];
        for a in words {
            for b in words {
                assert_eq!(u128::from(high_product(a, b)), (u128::from(a) * u128::from(b)) >> 64, "{a} * {b}");
            }
        }
    }
}
