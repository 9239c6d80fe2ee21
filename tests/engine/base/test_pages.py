import pytest

from engine.base.charts import save_chart
from engine.base.errors import InputError
from engine.base.pages import Heading, Highlight, Picture, TextTable, page


def bars(figure, ink):
    figure.subplots().bar([r"$\unknown{$", "寸法"], [1, 2])


def test_all_text_stays_text():
    text = '<b x="1">'
    html = page(
        text, [text, Heading(text), Highlight(text), TextTable([text], [[text]]), Picture(bars, text)]
    )
    assert "<b " not in html
    assert html.count("&lt;b x=&quot;1&quot;&gt;") == 9


def test_only_columns_of_figures_are_aligned_right():
    html = page("", [TextTable(["name", "error"], [["3 doors", "−0.5"], ["van", "–"]])])
    assert '<td>3 doors</td><td class="figure">−0.5</td>' in html


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_a_chart_is_saved_as_its_name_says(tmp_path, name, start):
    save_chart(bars, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_kind_of_image_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png"):
        save_chart(bars, tmp_path / "a.bmp")
