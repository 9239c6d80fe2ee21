import threading

from engine.base.charts import rendered
from engine.base.messages import Speech, speaking
from gui import theme
from gui.plot import Plot


def test_a_chart_is_drawn_on_another_thread_and_follows_the_theme(qtbot, qapp):
    threads = []
    plot = Plot("Errors")
    qtbot.addWidget(plot)
    plot.show()
    plot.show_chart(lambda figure, ink: threads.append(threading.current_thread()))
    for scheme, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        theme.apply(qapp, scheme)
        qtbot.waitUntil(lambda: plot.settled, timeout=60_000)
        assert plot.image.pixelColor(0, 0).name() == colours.surface
    assert threading.main_thread() not in threads


def test_axes_are_numbered_with_the_decimal_mark_that_is_spoken():
    with speaking(Speech("de", "de_DE")):
        drawing = rendered(lambda figure, _: figure.subplots().plot([0, 1]), "svg").decode()
    assert "0,2" in drawing
    assert "<!-- 0.2 -->" not in drawing
