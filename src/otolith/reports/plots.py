"""Matplotlib figures as inline SVG. Pyplot, with its list of open figures, is never imported."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from otolith.errors import import_extra

if TYPE_CHECKING:
    from markupsafe import Markup
    from matplotlib.figure import Figure

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""From Okabe and Ito's palette, which people with any colour vision can tell apart."""

_STYLE = {
    "axes.edgecolor": "#9aa4b2",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={[it[1:] for it in COLORS]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "grid.color": "#e8ebef",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a name with dollar signs in it is still a name
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_settings = threading.Lock()  # Matplotlib's are shared by all threads


def plot(
    draw: Callable[["Figure"], object], description: str, size: tuple[float, float] = (9, 3)
) -> "Markup":
    """Have a function draw on a new figure of so many inches, and give the result for a template.

    `description` is for those who cannot see it. No text is read as mathematics, so a logarithmic
    axis needs a plain formatter.
    """
    style = import_extra("matplotlib.style", extra="reports", needed_for="An HTML report")
    markup = import_extra("markupsafe", extra="reports", needed_for="An HTML report").Markup
    from matplotlib.figure import Figure

    file = io.StringIO()
    # The salt keeps the ids of two plots on a page apart, and the same from run to run.
    settings = _STYLE | {"svg.hashsalt": description}
    with _settings, style.context(settings, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        figure = Figure(size)
        draw(figure)
        figure.savefig(file, format="svg", metadata=_NO_METADATA)
    svg = file.getvalue()
    page: Markup = markup('<figure role="img" aria-label="{}">{}</figure>').format(
        description, markup(svg[svg.index("<svg") :])
    )
    return page
