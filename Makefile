PYTHON ?= python3
VENV = .venv
BIN = $(VENV)/bin
# Where there is no Java 11 or later, a wheel brings one.
JAVA = $(shell java -version 2>&1 | grep -Eq 'version "(1[1-9]|[2-9][0-9])' || echo ,java)

.PHONY: quick verify test lint portable traces bench mutants clean

quick: $(VENV)/base
	$(BIN)/pgspec verify --quick $(MECHANISMS)

verify: $(VENV)/base
	$(BIN)/pgspec verify $(MECHANISMS)

test: $(VENV)/test
	$(BIN)/pytest -n auto --dist loadfile

lint: $(VENV)/lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	clang-format --dry-run --Werror c_reference/*/*.[ch] src/pgspec/project/*starter/c_reference/*/*.[ch]
	clang-format --dry-run --Werror models/*/postgres/*.c src/pgspec/engines/postgres/probe/*.[ch]
	$(MAKE) -C c_reference tidy

# The ziglang wheel is a C compiler with other systems' headers.
portable: $(VENV)/portable
	for target in aarch64-macos x86_64-freebsd; do $(MAKE) -s -C c_reference all explorers BUILD=build/$$target \
		CC="$(CURDIR)/$(BIN)/python -m ziglang cc -target $$target" CFLAGS='-O1 -Werror' || exit; done

traces: $(VENV)/base
	$(BIN)/python traces/regenerate.py $(MECHANISMS)

bench: $(VENV)/bench
	$(BIN)/python -m bench.speed
	for script in $(filter-out bench/common.py,$(wildcard bench/*.py)); do $(BIN)/python $$script || exit; done

mutants: $(VENV)/mutants
	$(BIN)/python -m bench.mutation --size 1000 $(MECHANISMS)
	$(BIN)/python -m bench.spec_mutation $(MECHANISMS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.$(if $(JAVA),[java])'
	touch $@

$(VENV)/test $(VENV)/lint $(VENV)/portable $(VENV)/bench $(VENV)/mutants: $(VENV)/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[$*$(JAVA)]'
	touch $@ $(VENV)/base

clean:
	rm -rf out c_reference/build
