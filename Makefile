# Every target sets up what it needs, in .venv. Only Python 3.11 or later must be there.
PYTHON ?= python3
BIN := .venv/bin
PYTEST_OPTIONS ?= --numprocesses 2 --dist loadfile

.PHONY: demo test setup lint test-install test-lowest

demo: .venv/has-demo
	$(BIN)/wordkin demo

test: setup
	$(BIN)/python -m pytest $(PYTEST_OPTIONS)

setup: .venv/has-dev

# One failing check does not hide the others' findings.
lint: setup
	@failed=0; for check in "ruff check" "ruff format --check" mypy lint-imports; do \
		echo "$$check"; $(BIN)/$$check || failed=1; \
	done; exit $$failed

# The committed code, as a wheel and from a Git URL, each in a clean environment.
test-install: setup
	bash .ci/check-install $(BIN)/uv

# The lowest version that pyproject.toml allows of each dependency, and the newest test tools.
# The test client of an old FastAPI needs httpx.
test-lowest: setup
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip compile --quiet --python .venv/lowest --resolution lowest-direct --no-deps \
		--extra demo pyproject.toml > .venv/lowest/pins.txt
	$(BIN)/uv pip install --quiet --python .venv/lowest --constraints .venv/lowest/pins.txt \
		--editable ".[dev]" httpx
	.venv/lowest/bin/python -m pytest $(PYTEST_OPTIONS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-demo .venv/has-dev: .venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@
