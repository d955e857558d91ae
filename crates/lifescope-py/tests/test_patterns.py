"""Patterns as values, held to Python's own sets and to NumPy."""

import copy
import operator
import random
from collections import Counter

import numpy as np
import pytest

import lifescope
from lifescope import LimitError, Pattern, UnsupportedError, load

GLIDER = Pattern("bo$2bo$3o!")
BLOCK = Pattern("2o$2o!")


def random_cells(seed, side=40, count=300, centre=0):
    generator = random.Random(seed)
    return {(centre + generator.randint(-side, side), generator.randint(-side, side)) for _ in range(count)}


def step(cells):
    around = [(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    return {
        cell
        for cell, sum_of_nine in Counter(around).items()
        if sum_of_nine == 3 or (sum_of_nine == 4 and cell in cells)
    }


def test_the_fixed_interface():
    p = load("acorn")
    q = p[5206]
    assert (q.population, q.generation, q.rule, p.generation) == (633, 5206, "B3/S23", 0)
    assert q == p.advance(5206, engine="tiles") == p.advance(5206, engine="hashlife")
    assert (p.bounds, Pattern().bounds) == ((0, 0, 7, 3), None)
    assert Pattern.from_numpy(q.to_numpy()) == q.at_origin()
    assert (p | p.shift(10, 0)) - p == p.shift(10, 0)


@pytest.mark.parametrize("seed", range(3))
def test_advancing_follows_the_rule(seed):
    cells = random_cells(seed, side=10, count=200)
    pattern = Pattern.from_cells(cells)
    for generation in range(1, 30):
        cells = step(cells)
        assert set(pattern[generation]) == cells


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.xor, operator.sub])
@pytest.mark.parametrize("far", [0, 2**70])
def test_operators_are_those_of_sets(combine, far):
    a, b = random_cells(1) | random_cells(2, centre=far), random_cells(3, centre=far)
    moved_there = Pattern.from_cells((x - 7, y + far) for x, y in b).shift(7, -far)
    assert set(combine(Pattern.from_cells(a), moved_there)) == combine(a, b)


def test_operators_keep_states():
    a = Pattern.from_cells([(0, 0, 1), (1, 0, 2), (2, 0, 3)], "WireWorld")
    b = Pattern.from_cells([(1, 0, 2), (2, 0, 1), (3, 0, 1)], a)
    rows = [each.to_numpy((0, 0, 4, 1)).tolist() for each in (a | b, a & b, a ^ b, a - b)]
    assert rows == [[[1, 2, 1, 1]], [[0, 2, 3, 0]], [[1, 0, 1, 1]], [[1, 0, 0, 0]]]


def test_patterns_that_mean_different_things_do_not_combine():
    with pytest.raises(ValueError, match="different rules: B3/S23 and B36/S23"):
        GLIDER | GLIDER.with_rule("HighLife")
    flashing = GLIDER.with_rule("B03/S23")
    assert flashing != flashing.with_generation(1)
    with pytest.raises(ValueError, match="odd and even"):
        flashing | flashing[1]
    with pytest.raises(TypeError):
        GLIDER | 1
    with pytest.raises(TypeError):
        np.ones((3, 3), np.uint8) & GLIDER


def test_turns_and_flips_are_about_the_origin():
    cells = random_cells(4, centre=5)
    pattern = Pattern.from_cells(cells)
    assert set(pattern.rotate()) == {(-y, x) for x, y in cells}
    assert set(pattern.rotate(-1)) == set(pattern.rotate(3)) == {(y, -x) for x, y in cells}
    assert set(pattern.rotate(2)) == {(-x, -y) for x, y in cells}
    assert set(pattern.flip_x()) == {(-x, y) for x, y in cells}
    assert set(pattern.flip_y()) == {(x, -y) for x, y in cells}
    assert set(pattern.transpose()) == {(y, x) for x, y in cells}
    assert np.array_equal(pattern.rotate().to_numpy(), np.rot90(pattern.to_numpy(), -1))
    assert [len(load(name).orientations()) for name in ("block", "beehive", "boat", "glider")] == [1, 2, 4, 8]


def test_slices_are_rectangles_of_the_plane():
    cells = random_cells(5)
    pattern = Pattern.from_cells(cells)
    assert set(pattern[-9:20, 3:17]) == {(x, y) for x, y in cells if -9 <= x < 20 and 3 <= y < 17}
    assert set(pattern[:0, 5:]) == {(x, y) for x, y in cells if x < 0 and y >= 5}
    assert set(pattern[:, 5]) == {(x, y) for x, y in cells if y == 5}
    assert pattern[:, :] == pattern[-(10**5000) : 10**5000, :] == pattern
    assert not pattern[5:5, :] and not pattern[9:2, 9:2] and not pattern[100:, :] and not Pattern()[:, :]
    assert [GLIDER[1, 0], GLIDER[0, 0], GLIDER[10**5000, 0]] == [1, 0, 0]
    assert (1, 0) in GLIDER and (0, 0) not in GLIDER


@pytest.mark.parametrize(
    ("key", "error"),
    [(-1, ValueError), (1.5, TypeError), (slice(3), TypeError), ((1, 2, 3), TypeError), (np.s_[::2, :], ValueError)],
)
def test_a_bad_index_is_refused(key, error):
    with pytest.raises(error):
        GLIDER[key]


def test_equal_patterns_hash_alike_and_others_do_not():
    moved = {GLIDER[4 * n].shift(-n, -n) for n in (0, 1, 17, 2**80)}
    assert moved == {Pattern.from_cells(GLIDER.cells())} == {copy.deepcopy(GLIDER)}
    assert GLIDER not in (GLIDER.with_rule("B36/S23"), GLIDER.shift(0, 1), "bo$2bo$3o!")
    within_one_box = [Pattern.from_cells([(0, 0), (99, 99), (x, y)]) for x in range(1, 40) for y in range(1, 40)]
    assert len({hash(pattern) for pattern in within_one_box}) == len(within_one_box)
    assert hash(Pattern.from_cells([(0, 0, 2)], "WireWorld")) != hash(Pattern.from_cells([(0, 0, 3)], "WireWorld"))


def test_a_pattern_cannot_be_changed():
    with pytest.raises(AttributeError):
        GLIDER.generation = 4
    with pytest.raises(TypeError):
        GLIDER[0, 0] = 1


def test_integers_have_any_size():
    far = GLIDER[2**202]
    assert far.cells() == [(x + 2**200, y + 2**200) for x, y in GLIDER.cells()]
    assert far.advance(4, engine="tiles") == far.shift(1, 1)
    assert far.identify().apgcode == "xq4_153"
    assert np.array_equal(far.to_numpy(), GLIDER.to_numpy())
    assert GLIDER[np.int64(4)].shift(np.int8(-1), np.int64(-1)) == GLIDER

    filled = load("spacefiller")[2**100]
    assert filled.population > 2**197
    assert (filled[:0, :] | filled[0:, :]) == filled
    assert hash(filled.flip_x().flip_x()) == hash(filled)
    with pytest.raises(LimitError, match=r"2\^1024"):
        GLIDER[2**1024 + 1]
    with pytest.raises(LimitError, match=r"2\^2000"):
        GLIDER.shift(2**2000, 0)
    with pytest.raises(OverflowError, match="use cells"):
        far.coords()


def test_components_partition_the_cells():
    cells = random_cells(6, side=25)
    for distance in (0, 1, 2, 3):
        parts = [set(part) for part in Pattern.from_cells(cells).components(distance)]
        expected = []
        for x, y in cells:
            near = [part for part in expected if any(max(abs(x - a), abs(y - b)) <= distance for a, b in part)]
            expected = [part for part in expected if part not in near] + [{(x, y)}.union(*near)]
        assert parts == sorted(expected, key=lambda part: min((y, x) for x, y in part))


def test_the_parts_of_a_vast_pattern_are_found():
    parts = load("r-pentomino")[2**100].components()
    assert sum(part.identify().apgcode == "xq4_153" for part in parts) == 6
    assert sum(part.population for part in parts) == 116


@pytest.mark.parametrize("margin", [0, 1, 2])
def test_find_gives_every_copy_and_no_other(margin):
    cells = random_cells(7, count=700)
    part = {(3, 1), (4, 2)}
    near = range(-margin, margin + 1)
    halo = {(x + dx, y + dy) for x, y in part for dx in near for dy in near}
    places = [(dx, dy) for dy in range(-50, 50) for dx in range(-50, 50)]
    expected = [(dx, dy) for dx, dy in places if {(x, y) for x, y in halo if (x + dx, y + dy) in cells} == part]
    assert expected
    assert Pattern.from_cells(cells).find(Pattern.from_cells(part), margin=margin) == expected


def test_replace_turns_the_new_pattern_as_the_old_was_turned():
    def scene(part):
        return part | part.rotate().shift(30, 0) | part.flip_x().shift(0, 30) | BLOCK.shift(30, 30)

    ship = load("lwss")
    assert scene(GLIDER).replace(GLIDER, ship, any_orientation=True) == scene(ship)
    assert scene(GLIDER).replace(GLIDER, ship) == scene(GLIDER) - GLIDER | ship
    assert scene(GLIDER)[1].replace(BLOCK, GLIDER, any_orientation=True).population == 20
    with pytest.raises(ValueError, match="empty"):
        GLIDER.find(Pattern())


@pytest.mark.parametrize(("rule", "states"), [("B3/S23", 2), ("LifeSuper", 26), ("/2/256", 256)])
@pytest.mark.parametrize("shape", [(1, 1), (16, 16), (33, 70), (700, 600)])
def test_arrays_and_coordinates_go_both_ways(rule, states, shape):
    array = np.random.default_rng(1).integers(0, states, shape, np.uint8)
    pattern = Pattern.from_numpy(array, rule, corner=(-5, 9))
    back = pattern.to_numpy((-5, 9, shape[1], shape[0]))
    assert back.dtype == np.uint8 and back.flags.writeable and np.array_equal(back, array)

    rows, columns = np.nonzero(array)
    coords = pattern.coords(states=True)
    assert np.array_equal(coords, np.column_stack([columns - 5, rows + 9, array[rows, columns]]))
    assert Pattern.from_cells(coords, rule) == pattern
    assert len(pattern.coords()) == pattern.population


def test_any_array_of_whole_numbers_will_do():
    array = GLIDER.to_numpy()
    for same in (
        array.astype(bool),
        array.astype(float),
        array.astype(">i4"),
        np.asfortranarray(array),
        array.tolist(),
    ):
        assert Pattern.from_numpy(same) == GLIDER
    assert Pattern.from_numpy(array[::-1, ::-1]) == GLIDER.rotate(2).at_origin()
    assert Pattern.from_numpy(array[:, 1:2]).cells() == [(0, 0), (0, 2)]
    assert Pattern.from_cells(GLIDER.coords().astype(np.uint64)) == Pattern.from_cells(np.argwhere(array.T)) == GLIDER
    assert np.array_equal(np.asarray(GLIDER), array)
    assert Pattern().to_numpy().shape == (0, 0) and not Pattern.from_numpy(np.zeros((5, 0)))
    assert Pattern().coords().shape == (0, 2) and not Pattern.from_cells(np.array([]))


def test_an_array_fills_a_bounded_grid():
    array = np.random.default_rng(2).integers(0, 2, (9, 12), np.uint8)
    neighbors = sum(np.roll(array, (dy, dx), (0, 1)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) - array
    later = Pattern.from_numpy(array, "B3/S23:T12,9")[1].to_numpy((-6, -4, 12, 9))
    assert np.array_equal(later, (neighbors == 3) | (neighbors == 2) & (array == 1))


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Pattern.from_numpy([[2]]), ValueError, "B3/S23 has no state 2"),
        (lambda: Pattern.from_numpy([[257]], "/2/256"), ValueError, "not 257"),
        (lambda: Pattern.from_numpy([[-1]], "/2/256"), ValueError, "not -1"),
        (lambda: Pattern.from_numpy([[0.5]]), ValueError, "not 0.5"),
        (lambda: Pattern.from_numpy([[np.nan]]), ValueError, "not nan"),
        (lambda: Pattern.from_numpy([["o"]]), TypeError, "whole numbers"),
        (lambda: Pattern.from_numpy([1, 0]), ValueError, "two dimensions"),
        (lambda: Pattern.from_cells([(0, 0, 256)]), ValueError, "not 256"),
        (lambda: Pattern.from_cells(np.array([[0, 0, 257]])), ValueError, "not 257"),
        (lambda: Pattern.from_cells({(0, 0): 2}, "WireWorld"), TypeError, "mapping"),
        (lambda: Pattern.from_cells([0, 0]), ValueError, "a cell is"),
        (lambda: Pattern.from_cells([(0.5, 0)]), TypeError, "integer"),
        (lambda: Pattern.from_cells(np.ones((4, 4), int)), ValueError, "see from_numpy"),
        (lambda: Pattern([(0, 0)]), TypeError, "from_cells"),
        (lambda: Pattern("3o!", rule="B9/S"), ValueError, "B9/S"),
        (lambda: GLIDER.to_numpy((0, 0, -1, 1)), ValueError, "negative"),
        (lambda: GLIDER.advance(1, engine="fast"), ValueError, "no engine 'fast'"),
        (lambda: GLIDER.advance(1, engine="dense"), UnsupportedError, "bounded grids"),
        (lambda: GLIDER.advance(1, threads=0), ValueError, "threads"),
        (lambda: load("soup:2000x2000").advance(1, engine="tiles", memory=1000), MemoryError, "memory"),
        (lambda: GLIDER.with_rule("B3/S23:T8,8").shift(9, 0)[1], ValueError, "outside the grid"),
        (lambda: GLIDER.components(10**30), LimitError, "at most 500"),
    ],
)
def test_bad_input_raises_what_fits_and_names_the_cause(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_what_is_too_large_is_refused_before_it_is_allocated():
    apart = GLIDER | GLIDER.shift(10**7, 10**7)
    with pytest.raises(MemoryError, match="10,000,003 by 10,000,003"):
        apart.to_numpy()
    filled = load("spacefiller")[2**40]
    for expand in (filled.to_numpy, filled.cells, filled.coords, filled.components):
        with pytest.raises(MemoryError, match="too large"):
            expand()
    assert filled.to_numpy((0, 1000, 8, 8)).sum() == 32


def test_a_finite_engine_warns_when_it_clips():
    with pytest.warns(lifescope.PatternWarning, match="clipped"):
        Pattern("2o!", rule="B2/S").advance(260, engine="single-array")
