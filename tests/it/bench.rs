//! `lifescope bench`.

use std::fs;
use std::path::Path;

use crate::support::{json, lifescope};

/// The exit status, standard output and standard error of `bench` with these arguments, run in `folder`.
fn bench(folder: &Path, arguments: &str) -> (i32, String, String) {
    let output = lifescope().current_dir(folder).arg("bench").args(arguments.split(' ')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn csv_rows(path: &Path) -> Vec<Vec<String>> {
    fs::read_to_string(path).unwrap().lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

#[test]
fn a_race_for_generations_writes_a_table_a_csv_file_and_an_svg_plot() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        "r-pentomino --gens 100 --engines hash-map,single-array,tiles --board 20x20 --csv a.csv --plot a.svg";
    let (status, table, errors) = bench(folder.path(), arguments);
    assert_eq!((status, errors.as_str()), (0, ""));
    let clipped_at =
        &json(&["run", "r-pentomino", "--gens", "100", "--engine", "single-array", "--board", "20x20"])["clipped_at"];
    let last_place = table.lines().find(|line| line.starts_with("3  single-array")).expect(&table);
    assert!(
        last_place.ends_with(&format!("touched its edge at generation {}", clipped_at.as_str().unwrap())),
        "{table}"
    );
    assert!(table.contains("The engines agree") && table.contains("up to generation 100."), "{table}");

    let rows = csv_rows(&folder.path().join("a.csv"));
    assert_eq!(rows[0][..4], ["engine", "seconds", "generation", "population"]);
    assert_eq!(rows[1][..4], ["hash-map", "0.000000", "0", "5"]);
    assert_eq!(rows.iter().rfind(|row| row[0] == "tiles").unwrap()[2..4], ["100", "121"]);

    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(
        ["<svg", "R-pentomino", "hash-map", "single-array", "touched its edge"].iter().all(|part| svg.contains(part))
    );
}

#[test]
fn a_timed_race_draws_each_engines_curve_in_a_png() {
    let folder = tempfile::tempdir().unwrap();
    let (status, ..) =
        bench(folder.path(), "blinker --seconds 0.1 --engines cell-list,hash-map --csv b.csv --plot b.png");
    assert_eq!(status, 0);
    let rows = csv_rows(&folder.path().join("b.csv"));
    for engine in ["cell-list", "hash-map"] {
        assert!(rows.iter().rfind(|row| row[0] == engine).unwrap()[1].parse::<f64>().unwrap() >= 0.1);
    }

    let file = std::io::Cursor::new(fs::read(folder.path().join("b.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let pixels = bytes.as_chunks::<3>().0;
    // The legend is in the right third.
    let in_the_chart = |color| pixels.chunks(width).flat_map(|row| &row[..width / 2]).any(|pixel| *pixel == color);
    assert!(in_the_chart([0xee, 0x66, 0x77]) && in_the_chart([0xe6, 0x9f, 0x00]));
    assert!(!in_the_chart([0x2f, 0xbf, 0x95]), "dynamic-array did not race");
}

#[test]
fn by_default_every_engine_that_runs_the_rule_races() {
    let (status, table, _) = bench(Path::new("."), "soup:16x16 --rule B3/S2-i34q --gens 9");
    assert_eq!(status, 0);
    assert!(["tiles", "hashlife", "auto"].iter().all(|engine| table.contains(engine)) && !table.contains("cell-list"));
}

#[test]
fn a_refusal_fails_the_race_only_if_no_engine_finishes() {
    let arguments = "glider --gens 4 --board 9000x9000 --memory 64MiB --engines single-array";
    let (status, table, _) = bench(Path::new("."), &format!("{arguments},hash-map"));
    assert!(status == 0 && table.contains("refused: in single-array, a board of 9,000 x 9,000"), "{table}");
    let (status, _, errors) = bench(Path::new("."), arguments);
    assert!(status == 1 && errors.contains("no engine finished"), "{errors}");
}

/// How much fits in the time depends on the machine, so each part need only have figures or say why not.
#[test]
fn the_machine_is_measured_as_far_as_the_time_allows() {
    let (status, out, text) = bench(Path::new("."), "--hardware --seconds 4 --threads 2 --json");
    assert_eq!(status, 0, "{text}");
    let report: serde_json::Value = serde_json::from_str(&out).unwrap();
    let fields = Vec::from_iter(report.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(
        fields,
        "version processor threads simd adapter is_hardware exactness speed auto scaling notes faults seconds"
    );
    assert_eq!(report["adapter"].is_string(), cfg!(feature = "graphics"));
    assert_eq!(text.contains("Nothing was measured on a graphics device"), !cfg!(feature = "graphics"), "{text}");
    for engine in ["tiles", "hashlife"] {
        let timings = report["scaling"].as_array().unwrap().iter().filter(|timing| timing["engine"] == engine);
        assert!(timings.count() == 2 || text.contains(&format!("timings of {engine} could not be had")), "{text}");
    }
    assert!(text.trim_end().ends_with("found no fault."), "{text}");
}

#[test]
fn mistakes_are_named_before_the_race_begins() {
    for (arguments, status, cause) in [
        ("glider", 2, "--seconds"),
        ("glider --seconds 900 --gens 5", 2, "cannot be used with"),
        ("glider --seconds 0", 2, "above 0"),
        ("glider --seconds NaN", 2, "above 0"),
        ("glider --gens 0", 2, "at least one generation"),
        ("glider --seconds 900 --engines tiles,quick", 2, "no engine 'quick'"),
        ("glider --seconds 900 --plot plot.pdf", 2, ".svg or .png"),
        ("glider --seconds 900 --csv missing/samples.csv", 1, "missing/samples.csv"),
        ("--seconds 900", 2, "PATTERN"),
        ("glider --hardware", 2, "cannot be used with"),
        ("--hardware --rule B2/S", 2, "cannot be used with"),
        ("glider --gens 5 --json", 2, "cannot be used with"),
        ("--seconds 900 --json", 2, "--json needs --hardware"),
        ("glider --gens 2^2000", 1, "last generation"),
    ] {
        let (actual, table, errors) = bench(Path::new("."), arguments);
        assert!(actual == status && table.is_empty() && errors.contains(cause), "{arguments}: {actual}, {errors}");
    }
}
