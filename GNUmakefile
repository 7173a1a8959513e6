# Needs Go and make. Other tools are installed into .tools/ on first use.

VERSION   ?= 12.0.0
NAMESPACE ?= hewlettpackard
PACKAGES  ?= ./...
TESTFLAGS ?=
SIMFLAGS  ?=
FUZZTIME  ?= 30s
OTHER     ?=
ROWS      ?=

TERRAFORM_VERSION     := 1.15.5
GOLANGCI_LINT_VERSION := 2.12.2

ADDRESS  := registry.terraform.io/$(NAMESPACE)/oneview
PROVIDER := terraform-provider-oneview
MIRROR    = $(HOME)/.terraform.d/plugins/$(ADDRESS)/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)

MICROMAMBA := $(shell command -v micromamba)
FROM_CONDA  = "$(MICROMAMBA)" create --yes --quiet --override-channels --channel conda-forge --prefix

LINTER_HOME := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)
LINTER      := .tools/bin/golangci-lint

TERRAFORM_HOME := .tools/terraform-$(TERRAFORM_VERSION)
ifeq ($(TERRAFORM),)
override TERRAFORM := $(shell command -v terraform)
endif
ifeq ($(TERRAFORM),)
override TERRAFORM := $(CURDIR)/$(TERRAFORM_HOME)/bin/terraform
MISSING_TERRAFORM  := $(TERRAFORM_HOME)/bin/terraform
endif

export CHECKPOINT_DISABLE := 1

# Terraform warns on every run if this names a file that does not exist.
ifeq ($(shell test -e "$(TF_CLI_CONFIG_FILE)" && echo exists),)
unexport TF_CLI_CONFIG_FILE
endif

# tfplugindocs downloads a terraform unless it finds one on PATH.
GENERATE_DOCS = PATH="$$(dirname "$(TERRAFORM)"):$$PATH" \
	go tool tfplugindocs generate --provider-name oneview --rendered-provider-name "HPE OneView"

.DEFAULT_GOAL := help
.PHONY: help build install test lint fmt docs docs-check fuzz bench sim demo tools clean terraform linter simulator

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-11s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: simulator ## Build the provider and the simulator into bin/
	go build -ldflags "-X main.version=$(VERSION) -X main.address=$(ADDRESS)" -o bin/$(PROVIDER) .

install: build ## Put the provider where terraform init finds it (VERSION, NAMESPACE)
	mkdir -p "$(MIRROR)"
	install bin/$(PROVIDER) "$(MIRROR)/$(PROVIDER)_v$(VERSION)$(shell go env GOEXE)"

test: terraform ## Run every test, acceptance tests included (PACKAGES, TESTFLAGS)
	TF_ACC_TERRAFORM_PATH="$(TERRAFORM)" go test -timeout 60m $(TESTFLAGS) $(PACKAGES)

lint: linter ## Run go vet and golangci-lint
	go vet $(PACKAGES)
	$(LINTER) run $(PACKAGES)

fmt: linter terraform ## Format the Go code and the examples
	$(LINTER) fmt
	"$(TERRAFORM)" fmt -recursive examples

docs: terraform ## Generate docs/ from the schemas, templates/ and examples/
	$(GENERATE_DOCS)

docs-check: terraform ## Fail if docs/ is not what make docs would write
	@set -e; mkdir -p .tools; fresh=$$(mktemp -d .tools/docs.XXXXXX); trap 'rm -rf "$$fresh"' EXIT; \
	cp -R docs/. "$$fresh"; \
	log=$$($(GENERATE_DOCS) --rendered-website-dir "$$fresh" 2>&1) || { echo "$$log" >&2; exit 1; }; \
	diff -ru docs "$$fresh" || { echo "docs/ is stale: run make docs" >&2; exit 1; }

fuzz: ## Run each fuzz target in turn (FUZZTIME, PACKAGES)
	@set -e; packages=$$(go list $(PACKAGES)); for package in $$packages; do \
		listed=$$(go test -list '^Fuzz' $$package) || { echo "$$listed" >&2; exit 1; }; \
		for target in $$(echo "$$listed" | grep '^Fuzz'); do \
			echo "$$package: $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

bench: build terraform ## Measure plans and applies against the simulator (ROWS, OTHER)
	go build -o bin/ ./internal/cmd/bench
	bin/bench -terraform "$(TERRAFORM)" -provider bin/$(PROVIDER) -other "$(OTHER)" -rows "$(ROWS)"

sim: simulator ## Start a simulated appliance on loopback (SIMFLAGS)
	@bin/ovsim $(SIMFLAGS)

demo: build terraform ## Apply and destroy an example against the simulator
	TERRAFORM="$(TERRAFORM)" BIN="$(CURDIR)/bin" examples/demo/run.sh

tools: linter terraform ## Install golangci-lint, and terraform unless it is on PATH

clean: ## Remove builds and installed tools
	rm -rf bin dist .tools

simulator:
	go build -o bin/ ./internal/cmd/ovsim

terraform: $(MISSING_TERRAFORM)

linter: $(LINTER_HOME)/bin/golangci-lint
	@mkdir -p .tools/bin
	@ln -sf ../../$< $(LINTER)

$(TERRAFORM_HOME)/bin/terraform:
ifdef MICROMAMBA
	$(FROM_CONDA) "$(CURDIR)/$(TERRAFORM_HOME)" terraform=$(TERRAFORM_VERSION)
else
	mkdir -p $(@D)
	go tool hc-install install -version $(TERRAFORM_VERSION) -path "$(CURDIR)/$(@D)" terraform
endif

$(LINTER_HOME)/bin/golangci-lint:
ifdef MICROMAMBA
	$(FROM_CONDA) "$(CURDIR)/$(LINTER_HOME)" golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
