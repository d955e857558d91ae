//! Any bytes, as a rule file embedded in a pattern, give a rule or a one-line error. Saving the pattern keeps the rule.

#![no_main]

use lifescope::{Format, Pattern};

/// The grid lets a rule fill empty space.
const BEFORE_THE_RULE: &[u8] = b"x = 1, y = 1, rule = Fuzzed:T8,8\no!\n@RULE Fuzzed\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Pattern::read(&[BEFORE_THE_RULE, bytes].concat()[..]) {
        Ok(loaded) => {
            let copy: Pattern = loaded.pattern.to_text(Format::Rle).unwrap().parse().unwrap();
            assert_eq!(copy.rule(), loaded.pattern.rule());
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});
