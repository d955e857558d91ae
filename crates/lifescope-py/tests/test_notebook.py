"""Pictures and animations, as IPython asks for them."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image, ImageSequence

import lifescope
from lifescope import LimitError, Pattern, load

MARKUP = "\"'><script>alert(1)</script><img src=x onerror=alert(2)>&amp;"


class Page(HTMLParser):
    def __init__(self, value):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(DisplayFormatter().format(value)[0]["text/html"])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def picture(self):
        (source,) = [attributes["src"] for tag, attributes in self.tags if tag == "img"]
        assert source.startswith("data:image/")
        return Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))


def colours_of_cells(image, cell_pixels=16):
    """One number for each cell's colour, with 0 for that of the margin, which is left out."""
    middle = cell_pixels // 2
    colours = np.asarray(image.convert("RGB"))[middle::cell_pixels, middle::cell_pixels].astype(int) @ [65536, 256, 1]
    return (colours - colours[0, 0])[1:-1, 1:-1]


def frames_of(animation):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(io.BytesIO(animation.data)))]


@pytest.mark.parametrize(
    "pattern", [load("lwss"), load("lwss")[2**90].shift(7, -3), Pattern("ABC$.DE$F!", "LifeHistory")]
)
def test_a_pattern_shows_each_state_in_a_colour_of_its_own(pattern):
    colours, states = colours_of_cells(Page(pattern).picture()), pattern.to_numpy()
    assert np.array_equal(colours != 0, states != 0)
    assert len(set(zip(colours.flat, states.flat, strict=True))) == len(np.unique(colours)) == len(np.unique(states))


def test_a_rule_files_colours_are_used(root):
    picture = Page(Pattern("A!", "Drift", rule_folders=root / "tests/rules")).picture()
    assert picture.convert("RGB").getpixel((24, 24)) == (255, 128, 0)


@pytest.mark.parametrize("size", [16, 101, 400])
@pytest.mark.parametrize("log2", [4, 9, 13, 200])
def test_the_farthest_cells_are_in_the_picture_at_any_scale(size, log2):
    corners = Pattern.from_cells([(0, 0), (2**log2, 0), (2**log2, 2**log2 // 2 + 1)]).shift(-3, 11)
    pixels = np.asarray(Image.open(io.BytesIO(corners.to_png(size))))
    lit = Pattern.from_numpy((pixels != pixels[0, 0]) & (pixels != pixels[-1, -1]))
    assert max(pixels.shape) <= size and len(lit.components()) == 3


def test_an_empty_pattern_and_a_vast_one_have_pictures():
    assert Page(Pattern()).picture().width > 16
    assert len(Page(load("spacefiller")[2**100]).picture().getcolors()) > 1


def test_an_oscillator_or_a_ship_loops():
    assert [len(frames_of(load(name).animate())) for name in ("block", "pulsar", "glider", "acorn")] == [1, 3, 4, 100]
    assert len(frames_of(load("pentadecathlon").animate(step=3))) == 5
    assert Page(load("copperhead").animate()).picture().n_frames == 10


def test_each_frame_is_its_generation(tmp_path):
    glider = load("glider")
    animation = glider.animate(5, step=2, fps=25)
    for index, frame in enumerate(frames_of(animation)):
        assert np.array_equal(colours_of_cells(frame) != 0, glider[2 * index].to_numpy((0, 0, 5, 5)))
    animation.save("glider.gif")
    assert Image.open("glider.gif").info["duration"] == 40


@pytest.mark.parametrize("settings", [{"frames": 0}, {"frames": 10**30}, {"fps": 0}, {"size": 3}, {"size": 10**6}])
def test_an_animation_past_the_limits_is_refused(settings):
    with pytest.raises(LimitError):
        load("glider").animate(**settings)


def test_names_comments_and_prefixes_stay_text():
    pattern = Pattern(f"#N {MARKUP}\n#C comment{MARKUP}\n3o!")
    for value in (pattern, pattern.animate(), lifescope.Universe(pattern)):
        page = Page(value)
        assert {tag for tag, _ in page.tags} <= {"figure", "img", "figcaption", "br"}
        assert [sorted(attributes) for tag, attributes in page.tags if tag == "img"] == [["alt", "src", "style"]]
        assert MARKUP in page.text
    assert f"comment{MARKUP}" in Page(pattern).text

    page = Page(lifescope.search(2, prefix="<script>"))
    assert "<script>0" in page.text and "script" not in dict(page.tags)
