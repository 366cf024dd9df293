PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(VENV)
# The libraries' own pools would fight the other workers, or the browser, for the cores.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

.PHONY: demo test lint test-python bench benchmarks install browser

demo: $(BIN)/uv
	$(INSTALL) --reinstall-package whyglass --editable ".[demo]"
	$(BIN)/whyglass demo $(ARGS)

test: lint test-python browser
	$(ONE_THREAD) $(BIN)/pytest tests/browser

lint: install
	$(INSTALL) --group lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

test-python: install
	$(ONE_THREAD) $(BIN)/pytest -n auto --ignore tests/browser $(ARGS)

# In an environment of its own: the peers hold some libraries back.
bench:
	$(MAKE) benchmarks VENV=.venv-bench

benchmarks: install browser
	$(INSTALL) --group peers
	$(BIN)/python benchmarks/table.py $(ARGS)
	for script in $(if $(ARGS),,widget brushes boundaries app size sampled_error sparse_changes); do \
		$(BIN)/python benchmarks/$$script.py || exit; \
	done

install: $(BIN)/uv
	$(INSTALL) --reinstall-package whyglass --editable ".[demo,images]" --group test

# Chromium from the PATH if it is there, from apt where we may, and otherwise Playwright's own.
browser: install
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || \
	if [ "$$(id -u)" = 0 ] && grep -qx ID=debian /etc/os-release; then \
		apt-get update -qq && apt-get install -y -qq chromium; \
	else \
		$(BIN)/playwright install --with-deps chromium; \
	fi

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv
