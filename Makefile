PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Where the fast tests are. The others grade submissions, run lessons, install or open a browser.
QUICK := tests/tokencourse_tests tests/tokengrader_tests/notebooks tests/tokengrader_tests/reference \
	tests/course/test_assignments.py \
	$(addprefix --ignore=tests/tokengrader_tests/reference/,test_prediction.py test_new_language.py test_own_model.py)
# The libraries' own tests, and transformers' networks, which need PyTorch.
NEVER_IMPORTED := /tests?/|/transformers/models/(?!auto/)\w+/(modeling|modular|image_processing)_

.PHONY: help setup lab demo quick test pytest lint data book site

help:
	@echo "make lab    open the course in JupyterLab"
	@echo "make demo   take a sample class from a download to a term table"
	@echo "make quick  lint, check types and run the fast tests"
	@echo "make test   lint, check types and run all the tests"
	@echo "make site   build and serve the site, on which the exercises can be solved"
	@echo "make book   build the site only for reading, into site/"
	@echo "make setup  only install, into .venv"

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt -e '.[book,dev]'
	@# pip would compile on one core, the libraries' tests too. A file that fails is only slower.
	$(BIN)/python -W ignore -m compileall -qq -j0 -x '$(NEVER_IMPORTED)' .venv/lib course || true
	touch $@

lab: setup
	$(BIN)/tokencourse lab $(OPTIONS)

demo: setup
	$(BIN)/tokengrader demo

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

data: setup
	$(BIN)/tokencourse data

quick: TESTS = $(QUICK)
quick test: setup
	@# Side by side, since mypy uses only one core.
	@$(MAKE) --no-print-directory -j2 lint pytest TESTS='$(TESTS)'

pytest: data
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(TESTS) $(OPTIONS)

book: setup
	$(BIN)/sphinx-build -q -W --keep-going -E -d build/book book site
	@echo "Open site/index.html"

site: setup
	$(BIN)/tokengrader site --serve $(OPTIONS)
