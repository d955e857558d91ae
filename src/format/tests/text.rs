//! However a file is saved, every format reads the same.

use std::io::{Read, Write};

use flate2::write::GzEncoder;

use super::*;
use crate::base::error::ErrorKind;
use crate::platform::control::Control;
use crate::testing::assert_same_cells;

const GLIDERS: [&str; 7] = [
    "#C café\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!café\n.O\n..O\nOOO\n",
    "#Life 1.05\n#D café\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n#D café\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2]\n#R B3/S23\n#C café\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D café\n#L .A$2.A$\n#L 3A\n",
    "#C café\nxq4_456\n",
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Hands over one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

#[test]
fn every_format_survives_every_way_of_saving() {
    type Saving = fn(&str) -> Vec<u8>;
    let savings: [(&str, Saving); 18] = [
        ("plain", |text| text.into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no last line end", |text| text.trim_end().into()),
        ("DOS end mark", |text| format!("{text}\x1a").into()),
        ("byte order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16LE", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ("UTF-16BE", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("unmarked UTF-16", |text| utf16(text, u16::to_le_bytes)),
        ("unmarked UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
        ("UTF-16 and an odd byte", |text| [utf16(text, u16::to_le_bytes), b"\n".into()].concat()),
        ("Latin-1", |text| text.replace(' ', "\u{a0}").chars().map(|c| c as u8).collect()),
        ("indented", |text| format!("\n \n\t{}", text.replace('\n', "  \n\t")).into()),
        ("from a web page", |text| text.replace(' ', "\u{a0}").replace('\n', "\u{200b}\n").into()),
        ("capitals", |text| text.to_uppercase().replace("CAFÉ", "café").into()),
        ("gzip", |text| gzip(text.as_bytes())),
        ("gzip twice", |text| gzip(&gzip(&utf16(text, u16::to_be_bytes)))),
        ("gzip in two members", |text| [gzip(&text.as_bytes()[..9]), gzip(&text.as_bytes()[9..])].concat()),
    ];
    for (text, (saving, save)) in GLIDERS.iter().flat_map(|text| savings.map(|saving| (text, saving))) {
        let context = format!("{saving} of {text:?}");
        let bytes = save(text);
        for source in [&mut &bytes[..] as &mut dyn Read, &mut Trickle(&bytes)] {
            let Loaded { pattern, warnings, .. } =
                read(source, &ReadOptions::default()).unwrap_or_else(|error| panic!("{context}: {error}"));
            assert_same_cells(&pattern.cells, &glider(), &context);
            assert_eq!((pattern.metadata.comments, warnings), (vec!["café".to_owned()], vec![]), "{context}");
        }
    }
}

#[test]
fn windows_punctuation_is_read_and_control_characters_are_dropped() {
    let metadata = read(&b"#N \x93Bob\x92s\x94 \x1b[2J\x07\n#C \x9f\x81\no!"[..], &ReadOptions::default())
        .unwrap()
        .pattern
        .metadata;
    assert_eq!((metadata.name.as_deref(), &*metadata.comments[0]), (Some("“Bob’s” [2J"), "Ÿ?"));
}

#[test]
fn a_line_may_be_of_any_length() {
    let pairs = 1_200_000;
    let expected: Cells = (0..pairs as i64).map(|x| (2 * x, 0)).chain([(0, 1)]).collect();
    for text in [
        format!("#C {}\n{}$o!", "é".repeat(pairs), "ob".repeat(pairs)),
        format!("{}\nO", "O.".repeat(pairs)),
        format!("#P\n{}\n*", "*.".repeat(pairs)),
        format!("#MCell\n#L {}$A", "A.".repeat(pairs)),
    ] {
        let pattern = read_text(&text).unwrap().pattern;
        assert!(pattern.cells == expected, "{}", &text[..9]);
        assert!(pattern.metadata.comments.concat().chars().all(|c| c == 'é'));
    }
}

#[test]
fn a_surrogate_pair_may_straddle_two_reads() {
    let text = format!("#C {}\no!", "🚀".repeat(20_000));
    let pattern = read(&utf16(&text, u16::to_le_bytes)[..], &ReadOptions::default()).unwrap().pattern;
    assert_eq!(pattern.metadata.comments, ["🚀".repeat(20_000)]);
}

#[test]
fn reading_reports_progress_and_can_be_cancelled() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "obo$\n".repeat(100_000)).unwrap();
    let control = Control::default();
    let last_share = std::cell::Cell::new(0.0);
    let on_progress = |share| {
        last_share.set(share);
        if share > 0.5 {
            control.stop();
        }
    };
    let options = ReadOptions { control: control.clone(), on_progress: Some(&on_progress), ..ReadOptions::default() };
    assert_eq!(crate::format::read_file(file.path(), &options).unwrap_err().kind(), ErrorKind::Interrupted);
    assert!((0.5..0.7).contains(&last_share.get()));
}
