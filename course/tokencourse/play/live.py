"""The playground: type a text and see several tokenizers cut it. It needs a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from tokencourse.display.markup import View, counted
from tokencourse.display.spelling import visible
from tokencourse.errors import CourseError
from tokencourse.play.cuts import show_cut
from tokencourse.play.embed import note
from tokencourse.tokenizer import TOKENIZER_NAMES, load_tokenizer

MAX_CHARACTERS = 10_000

_WIDGET = "application/vnd.jupyter.widget-view+json"
# The still picture is an output of its own, so it outlives the kernel. A live widget hides it, and
# it hides the error that JupyterLab shows for a dead one.
_ONE_OR_THE_OTHER = """<style>
.jp-OutputArea-child:has(.tokencourse-playground) + * .tokencourse-still,
.jp-OutputArea-child:has(+ * .tokencourse-still):not(:has(.tokencourse-playground)) {
  display: none;
}
</style>"""
_STYLE = """<style>
.tokencourse-playground .widget-html-content { line-height: 1.5; min-width: 0 }
.tokencourse-playground textarea { font-size: 120% }
.tokencourse-playground input:focus-visible { outline: 2px solid var(--jp-ui-font-color1) }
</style>"""


def playground(
    text: str = "Type anything here.",
    tokenizers: Sequence[str] = ("gpt2", "cl100k_base", "mistral-v1", "bert"),
) -> "Playground":
    """Show a text box, and below it the tokens of whatever is typed.

    It starts with `text` and `tokenizers`. Other tokenizers load when they are ticked.
    """
    if not isinstance(text, str):
        raise TypeError(f"The playground starts from a str, not {type(text).__name__}.")
    names = [tokenizers] if isinstance(tokenizers, str) else list(tokenizers)
    return Playground(_encodable(text), names, show_cuts(text, names))


@dataclass(frozen=True, repr=False)
class Playground:
    """Shows as a live widget, or as a still picture where there is no kernel."""

    text: str
    names: list[str]
    still: View

    def _ipython_display_(self) -> None:
        from IPython.display import display

        model = _widget(self.text, self.names).model_id
        reference = {"model_id": model, "version_major": 2, "version_minor": 0}
        display({_WIDGET: reference, "text/html": "<div></div>", "text/plain": ""}, raw=True)
        advice = note("<i>This is a still picture. To type, run the cell in JupyterLab.</i>")
        html = f'<div class="tokencourse-still">{_ONE_OR_THE_OTHER}{self.still.html}{advice}</div>'
        display(View(html, self.still.text))

    def __repr__(self) -> str:
        return self.still.text


def show_cuts(text: str, names: Sequence[str]) -> View:
    """Draw one text as each of these tokenizers cuts it, with ids and bytes."""
    kept = _encodable(text[:MAX_CHARACTERS])
    size = f"{counted(len(kept), 'character')}, {counted(len(kept.encode()), 'byte')}"
    if len(text) > MAX_CHARACTERS:
        size = f"the first {size}"
    key = "Under each token are its id and its bytes, in hexadecimal."
    quoted = " ".join(map(visible, kept[:80].split(" "))) + ("…" if len(kept) > 80 else "")
    heading = note(
        f"“<bdi>{escape(quoted)}</bdi>”: {size}. {key if names else 'Tick a tokenizer.'}"
    )
    cuts = [show_cut(load_tokenizer(name), kept, detailed=True) for name in names]
    return View(
        heading + "".join(cut.html for cut in cuts),
        "\n".join([f"{quoted} ({size})", *(cut.text for cut in cuts)]),
    )


def _encodable(text: str) -> str:
    """Half an emoji, which a browser can send, becomes U+FFFD as it does in the tokenizers."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _widget(text: str, names: Sequence[str]) -> Any:
    import ipywidgets as ui

    entry = ui.Textarea(text, description="Text", rows=2, layout={"width": "auto"})
    entry.style.description_width = "initial"
    ticks = [
        ui.Checkbox(name in names, description=name, indent=False, layout={"width": "auto"})
        for name in dict.fromkeys([*names, *TOKENIZER_NAMES])
    ]
    result = ui.HTML()

    def redraw(_change: object = None) -> None:
        try:
            ticked = [tick.description for tick in ticks if tick.value]
            result.value = _STYLE + show_cuts(entry.value, ticked)._repr_html_()
        except CourseError as error:  # such as no network; a callback's traceback is never seen
            result.value = _STYLE + note(escape(str(error)))

    for control in (entry, *ticks):
        control.observe(redraw, names="value")
    redraw()
    choices = ui.HBox(ticks, layout={"flex_flow": "row wrap", "grid_gap": "0 12px"})
    return ui.VBox([entry, choices, result]).add_class("tokencourse-playground")
