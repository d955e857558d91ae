"""Reading, saving and pickling."""

import csv
import pickle
import shutil
from pathlib import Path

import pytest

import lifescope
from lifescope import Pattern, PatternWarning, UnsupportedError, load

PICKLES = Path(__file__).parent / "pickles"
HISTORY = "x = 3, y = 2, rule = LifeHistory\nCAA$DBF!"


@pytest.mark.filterwarnings("ignore::lifescope.PatternWarning")
def test_every_sample_file_reads_as_the_program_reads_it(root, command):
    with open(root / "tests/cases/expected.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) > 80
    for row in rows:
        file = root / "tests/cases" / row["file"]
        if row["outcome"] == "error":
            with pytest.raises((ValueError, OSError), match=row["file"]):
                load(file)
            continue
        pattern, report = load(file), command("run", file, "--gens", 0, "--keep-states")
        assert (pattern.rule, pattern.population) == (report["rule"], int(report["population"])), file
        assert Pattern(file.read_bytes()) == pattern == pickle.loads(pickle.dumps(pattern)), file


@pytest.mark.parametrize("ending", ["rle", "mc", "cells", "lif", "rle.gz", "mc.gz"])
def test_every_format_is_saved(ending, tmp_path):
    pattern = load("acorn")[100].shift(-3, 8)
    pattern.save(tmp_path / f"acorn.{ending}")
    assert load(f"acorn.{ending}") == (pattern.at_origin() if ending == "cells" else pattern)
    if "." not in ending:
        assert pattern.to_text(ending) == Path(f"acorn.{ending}").read_text()


def test_history_keeps_every_state():
    Path("marked.rle").write_text(HISTORY)
    for pattern in (Pattern(HISTORY), load("marked.rle")):
        assert (pattern.rule, pattern.population) == ("LifeHistory", 3)
        assert pattern.to_numpy().tolist() == [[3, 1, 1], [4, 2, 6]]
        assert pattern.cells() == [(0, 0), (1, 0), (2, 0)] and (0, 1) not in pattern
    assert Pattern("3o!", rule="LifeSuper")[1].states == {1: 3, 2: 2}
    assert Pattern("3o!").with_rule("LifeHistory")[1].with_rule("Life") == Pattern("3o!")[1]


def test_a_description_is_saved_and_stays_one_line():
    load("glider").with_description("A\nname", "Someone", "first\nx = 1, y = 1").save("named.rle")
    back = load("named.rle")
    assert (back.name, back.author, back.comments) == ("A name", "Someone", ["first", "x = 1, y = 1"])
    assert back == load("glider")
    assert back.with_description(comments=[*back.comments, "two\nlines"]).comments[1:] == ["x = 1, y = 1", "two lines"]


def test_what_is_lost_is_a_warning_at_the_callers_line():
    with pytest.warns(PatternWarning, match="no place for the rule") as caught:
        Pattern("3o!", rule="HighLife").save("blinker.cells")
    assert caught[0].filename == __file__
    with pytest.warns(PatternWarning, match="outside the grid"):
        Pattern("#CXRLE Pos=0,0\nx = 9, y = 1, rule = B3/S23:P4,4\n9o!")


def test_file_errors_are_pythons_own():
    with pytest.raises(FileNotFoundError, match="did you mean the built-in pattern acorn"):
        load("akorn")
    with pytest.raises(FileNotFoundError, match="nowhere"):
        load("acorn").save("nowhere/acorn.rle")
    with pytest.raises(ValueError, match="unknown format"):
        load("acorn").save("acorn.txt")
    with pytest.raises(NotADirectoryError, match="nowhere"):
        load("acorn", rule_folders="nowhere")


def test_a_pickle_takes_its_rule_file_along(root):
    Path("rules").mkdir()
    shutil.copy(root / "tests/rules/Drift.rule", "rules")
    pattern = Pattern("AB!", rule="Drift", rule_folders="rules")
    stored = pickle.dumps(pattern)
    shutil.rmtree("rules")
    back = pickle.loads(stored)
    assert back == pattern and back[3] == pattern.shift(3, 0)
    assert Pattern.from_numpy([[1, 2]], back) == pattern


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_keeps_all_of_a_pattern(protocol):
    off_its_grid = load("glider", "B3/S23:T8,8").shift(100, 0)
    vast = load("spacefiller")[2**70].shift(2**1999, -5)
    for pattern in (Pattern(), Pattern(HISTORY)[3], off_its_grid, vast, load("glider", "B03/S23")[1], load("bosco")):
        back = pickle.loads(pickle.dumps(pattern, protocol))
        assert back == pattern and hash(back) == hash(pattern)
        assert (back.generation, back.name, back.comments) == (pattern.generation, pattern.name, pattern.comments)


def test_pickles_of_version_1_still_open():
    """The file is never edited."""
    pattern, identity, haul, animation = pickle.loads((PICKLES / "version-1.pickle").read_bytes())
    assert pattern == Pattern(HISTORY).shift(2**70, -1)
    assert (pattern.generation, pattern.name, pattern.author, pattern.comments) == (7, "Name", "Author", ["Comment"])
    assert (identity.kind, identity.growth.period, identity.growth.emits) == ("unknown", 30, {"xq4_153": 1})
    assert haul == lifescope.search(3, prefix="lifescope_a")
    assert animation.data.startswith(b"GIF89a")


def test_a_pickle_from_the_future_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lifescope._pickles.VERSION", 2)
        pickles = [pickle.dumps(value) for value in (Pattern(), Pattern().identify(), lifescope.search(0))]
    for stored in pickles:
        with pytest.raises(UnsupportedError, match="version 2"):
            pickle.loads(stored)
