# Needs only Python 3.11 or later, and make. `make help` lists the targets.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
TRANSLATED_APPS = $(patsubst %/locale,%,$(wildcard */locale))
LOWEST := $(VENV)/lowest
ON_LOWEST := tests/tables tests/ranking tests/offers/test_reading.py tests/ontology/test_download.py \
	tests/accounts/test_signing_in.py tests/api/test_errors.py tests/api/test_offers.py \
	tests/operations/test_monitoring.py tests/operations/test_intermediaries.py

.PHONY: help install demo test test-postgres test-package test-lowest lint format messages pins
help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' Makefile

install: $(VENV)/.installed ## Install Romulus into .venv

demo: $(VENV)/.installed ## Load the sample offers and serve them (PORT=8000)
	@ROMULUS_HOME=.demo "$(BIN)/romulus" demo $(if $(PORT),--port $(PORT))

test: $(VENV)/.installed-dev ## Run the tests on SQLite (ARGS="-k import")
	"$(BIN)/pytest" --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder $(ARGS)

test-postgres: $(VENV)/.installed-dev ## Run the tests that use the database, but no browser, on a throw-away PostgreSQL
	"$(BIN)/python" -m tests.with_postgres $(MAKE) test ARGS="-m 'database and not browser' $(ON_POSTGRES) $(ARGS)"

test-package: $(VENV)/.installed-dev ## Install a wheel, then the last commit, and run each outside the checkout
	"$(BIN)/pytest" -m package

test-lowest: ## Run the tests that lean on libraries, with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv $(LOWEST)
	$(PYTHON) -m tests.lowest > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check --no-compile --constraint $(LOWEST)/constraints.txt \
		--editable '.[parquet]' hypothesis odfpy openpyxl pytest pytest-django xlwt
	$(LOWEST)/bin/pytest $(or $(ARGS),$(ON_LOWEST))

lint: $(VENV)/.installed-dev ## Check style, types, import arrows and migrations
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/lint-imports"
	DJANGO_SETTINGS_MODULE=tests.settings "$(BIN)/python" manage.py makemigrations --check --dry-run
	ROMULUS_HOME="$(abspath $(VENV))/lint-home" "$(BIN)/mypy"

format: $(VENV)/.installed-dev ## Format the code
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .

messages: $(VENV)/.installed ## Collect and compile the French translations (needs gettext)
	set -e; for app in $(TRANSLATED_APPS); do ( \
		cd $$app; unset DJANGO_SETTINGS_MODULE; \
		"$(BIN)/django-admin" makemessages --locale fr --no-location --no-obsolete --no-wrap; \
		"$(BIN)/django-admin" compilemessages ); done

pins: ## Pin the newest versions that pyproject.toml allows
	set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; $(PYTHON) -m venv "$$fresh"; \
		"$$fresh/bin/pip" install --quiet --editable '.[dev]'; \
		"$$fresh/bin/pip" freeze --exclude-editable > constraints.txt

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Romulus needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing Romulus into $(VENV), which takes about a minute the first time."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing Romulus and its development tools into $(VENV)."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.installed
