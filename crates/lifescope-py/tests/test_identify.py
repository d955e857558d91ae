import dataclasses

import pytest

from lifescope import Pattern, load


def as_json(value):
    """Without what does not apply, and with every number as text, since JSON has some as strings."""
    if isinstance(value, dict):
        return {str(key): as_json(each) for key, each in value.items() if each is not None and key != "summary"}
    return str(value)


@pytest.mark.parametrize(
    "name",
    [
        *("block", "pulsar", "gabriels-p138", "lwss", "sir-robin", "diehard", "r-pentomino", "gosper-gun"),
        *("blinker-puffer", "brain-glider", "history-gun", "super-gliders", "wire-xor", "small-bug", "glider-trap"),
    ],
)
def test_the_attributes_are_the_fields_of_the_programs_json(name, command):
    identity = dataclasses.asdict(load(name).identify())
    assert as_json(identity) == as_json(command("identify", name, "--keep-states"))


def test_counts_are_integers():
    pulsar = load("pulsar").identify()
    assert (pulsar.min_population, pulsar.max_population, pulsar.rotor, pulsar.cell_periods) == (
        48,
        72,
        64,
        {1: 24, 3: 64},
    )
    assert str(pulsar) == "An oscillator of period 3"
    assert len({pulsar, load("pulsar")[1].identify()}) == 1


def test_the_limit_is_an_answer():
    unknown = load("acorn").identify(max_generations=1000)
    assert (unknown.kind, unknown.reason, unknown.generations) == ("unknown", "max-gens", 1000)
    assert load("acorn").identify(10**40).lifespan == 5206
    assert (Pattern().identify().kind, Pattern().identify().lifespan) == ("dies", 0)


def test_what_one_rule_taught_is_not_used_in_another():
    for _ in range(2):
        assert [Pattern("3o!", rule).identify().kind for rule in ("B3/S23", "B/S12")] == ["oscillator", "still-life"]
