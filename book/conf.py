"""Sphinx's settings for the book. `make book` and `tokengrader site` build it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "extension"))

project = "tokencourse"
language = "en"
extensions = ["myst_nb", "book_pages", "book_maths", "book_exercises", "book_playground"]

nb_execution_mode = "off"  # the lessons are committed with their outputs
nb_merge_streams = True
nb_ipywidgets_js = {}  # these would come from another host
# A widget is dead without its kernel, so show the picture that comes with it.
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]

myst_enable_extensions = ["attrs_block", "colon_fence", "deflist", "dollarmath"]
myst_dmath_double_inline = True  # as Jupyter does
myst_heading_anchors = 4
smartquotes_action = "q"  # "--" and "..." may be what a tokenizer was given

html_title = "From text to vectors"
html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "toc_title": "On this page",
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],  # or a second search button gets a bar to itself
}
html_context = {"default_mode": "auto"}
html_math_renderer = "mathml"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = ["book.js"]
html_copy_source = False
html_use_index = False  # the glossary is the index
