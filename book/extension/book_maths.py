"""Turn TeX into MathML while building, so that a browser needs no script and no network for it."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger
from sphinx.writers.html5 import HTML5Translator

from tokengrader.pages.maths import to_mathml, unknown_command


def mathml(node: nodes.Element, display: str) -> str:
    markup = to_mathml(node.astext(), display)
    if unknown := unknown_command(markup):
        getLogger(__name__).warning("no MathML for %s", unknown, location=node)
    return markup


def visit_inline(translator: HTML5Translator, node: nodes.math) -> None:
    translator.body.append(mathml(node, "inline"))
    raise nodes.SkipNode


def visit_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(f'<div class="formula">{mathml(node, "block")}</div>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (visit_inline, None), (visit_block, None))
    return {"parallel_read_safe": True}
