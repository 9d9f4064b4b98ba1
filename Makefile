# ONNX Runtime has no build for a later Python yet.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/spacy-discourse parse examples/chat.txt

test: .venv/installed
	$(BIN)/python -m pytest -q

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
