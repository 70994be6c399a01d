PYTHON ?= python3
VENV ?= .venv
# The release of torch that the tests are run with.
TORCH ?= torch==2.13.0

BIN := $(abspath $(VENV))/bin
PIP := "$(BIN)/python" -m pip -q
READY := $(VENV)/.ready

.PHONY: demo test lint wheel-check

demo: $(READY)
	"$(BIN)/neurosym" ask examples/grant.md --question "Can I get the grant?" \
		--scenario "I am a 20-year-old student and I live in Saltby. I do not own a car."

test: $(READY)
	"$(BIN)/python" -m pytest -q

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	sh .ci/check-source "$(BIN)"

wheel-check: $(READY)
	sh .ci/check-wheel "$(BIN)"

# On Linux the ordinary torch brings several GB of CUDA. Take the CPU build from pip's own sources if they
# have it, or else through uv, which knows where PyTorch keeps it. Failing both, the ordinary one comes with
# the other dependencies.
$(READY): pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv "$(VENV)"
	test "$$(uname)" != Linux || $(PIP) show torch 2>/dev/null \
		|| $(PIP) install "$(TORCH)+cpu" 2>/dev/null \
		|| { $(PIP) install uv && "$(BIN)/uv" pip install --python "$(BIN)/python" --torch-backend cpu torch; } \
		|| echo "No CPU build of torch is at hand, so the ordinary one is installed."
	$(PIP) install -e ".[dev]"
	touch "$@"
