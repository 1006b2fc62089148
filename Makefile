PYTHON ?= python3
BIN := .venv/bin
# The demo's documents have mistakes on purpose, so these commands exit with 1.
FINDS_MISTAKES := || test $$? = 1

# Tests start many processes, and each would compile the same modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest

demo: .venv/demo-installed
	$(BIN)/python examples/quarterly_report.py demo/quarter.pdf
	$(BIN)/python examples/example_report.py demo/report.pdf
	$(BIN)/tieout check examples/quarter_memo.md --source demo/quarter.pdf --out demo/memo.html $(FINDS_MISTAKES)
	$(BIN)/tieout tie demo/quarter.pdf --out demo/tie.html $(FINDS_MISTAKES)
	$(BIN)/tieout extract demo/quarter.pdf --out demo/quarter.html
	$(BIN)/tieout extract demo/report.pdf --out demo/report.html
	$(BIN)/tieout ask --source demo/report.pdf --out demo/answers.html < examples/questions.txt
	@echo "Open these in a browser:" demo/*.html

test: .venv/dev-installed
	$(MAKE) --jobs=2 --no-print-directory lint pytest

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pytest: .venv/dev-installed
	$(BIN)/pytest -n 3 --dist worksteal

# uv installs in a tenth of pip's time, but knows nothing of pip's settings, such as a mirror.
.venv/%-installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/pip install --quiet --disable-pip-version-check 'uv>=0.9,<1'
	$(BIN)/uv pip install --quiet --python .venv --editable '.[$*]' \
		|| $(BIN)/pip install --quiet --no-compile --disable-pip-version-check --editable '.[$*]'
	touch $@
