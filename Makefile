# Each target needs only Python 3.11 or later, and makes the virtual environment that it uses.
# ARGS reaches the command: make test ARGS="-k upload"

PYTHON ?= python3
ARGS ?=

.PHONY: test lint demo bench conformance
.PRECIOUS: .venv-%/installed

test: .venv-test/installed
	.venv-test/bin/python -m pytest $(ARGS)

lint: .venv-lint/installed
	.venv-lint/bin/ruff check
	.venv-lint/bin/ruff format --check
	.venv-lint/bin/mypy
	.venv-lint/bin/lint-imports

demo: .venv-demo/installed
	@.venv-demo/bin/python -m testproject.demo $(ARGS)

bench: .venv-test/installed
	.venv-test/bin/python -m benchmarks $(ARGS)

# Also needs Node.js 22 or later on PATH.
conformance: .venv-test/installed
	.venv-test/bin/python -m tests.conformance $(ARGS)

# .venv-NAME holds the project with the extra called NAME.
.venv-%/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-$*
	.venv-$*/bin/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
