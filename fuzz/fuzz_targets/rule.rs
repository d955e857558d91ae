//! Any text gives a rule or a one-line error, and a rule's canonical form reads back as the same rule.

#![no_main]

use lifescope::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| match text.parse::<Rule>() {
    Ok(rule) => assert_eq!(rule.to_string().parse(), Ok(rule)),
    Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
});
