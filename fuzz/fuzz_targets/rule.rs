//! Any text gives a rule or a one-line error, and a rule's canonical form reads back as the same rule.

#![no_main]

use lifescope::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for parse in [str::parse, Rule::parse_keeping_states] {
        match parse(text) {
            Ok(rule) => assert_eq!(parse(&rule.to_string()), Ok(rule)),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});
