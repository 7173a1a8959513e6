# Needs Go and make. Other tools are installed into .tools/ on first use.

VERSION   ?= 12.1.0
NAMESPACE ?= hewlettpackard
PACKAGES  ?= ./...
TESTFLAGS ?=
LINTFLAGS ?=
SIMFLAGS  ?=
FUZZTIME  ?= 30s
OTHER     ?=
ROWS      ?=
PLATFORMS ?= $(PLATFORM)
RELEASE   ?=
MIRROR    ?= mirror
ACCTESTS  ?= ^TestAcc

TERRAFORM_VERSION     := 1.15.5
OLD_TERRAFORM_VERSION := 1.5.7
OPENTOFU_VERSION      := 1.11.5
TERRAGRUNT_VERSION    := 1.0.6
GORELEASER_VERSION    := 2.11.2
ACTIONLINT_VERSION    := 1.7.12
GOLANGCI_LINT_VERSION := 2.12.2

ADDRESS  := registry.terraform.io/$(NAMESPACE)/oneview
PROVIDER := terraform-provider-oneview
PLATFORM  = $(shell go env GOOS)_$(shell go env GOARCH)

# OpenTofu has another default host, so it looks for the provider at another address.
TOFU_HOST = $(shell "$(TOFU)" -chdir=examples/first-profile providers 2>/dev/null | sed -n 's|.*provider\[\([^/]*\)/.*|\1|p')
ADDRESSES = $(ADDRESS) $(addsuffix /$(NAMESPACE)/oneview,$(TOFU_HOST))

MICROMAMBA := $(shell command -v micromamba)
FROM_CONDA  = "$(MICROMAMBA)" create --yes --quiet --override-channels --channel conda-forge --prefix

LINTER_HOME := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)
LINTER      := .tools/bin/golangci-lint

# $(call pinned,package,version,program) is where make installs a program.
pinned = $(CURDIR)/.tools/$(1)-$(2)/bin/$(3)
either = $(or $(shell command -v $(3)),$(pinned))
# $(call installed,path) is a prerequisite that installs a program, if it is ours to install.
installed = $(if $(findstring $(CURDIR)/.tools/,$(1)),$(subst $(CURDIR)/,,$(1)))

TOFU          ?= $(call either,opentofu,$(OPENTOFU_VERSION),tofu)
TERRAGRUNT    ?= $(call either,terragrunt,$(TERRAGRUNT_VERSION),terragrunt)
GORELEASER    ?= $(call either,goreleaser,$(GORELEASER_VERSION),goreleaser)
ACTIONLINT    ?= $(call either,actionlint,$(ACTIONLINT_VERSION),actionlint)
OLD_TERRAFORM ?= $(call pinned,terraform,$(OLD_TERRAFORM_VERSION),terraform)

# Actions and list resources need Terraform 1.14, to be tested and to be documented.
ifeq ($(TERRAFORM),)
RECENT_ON_PATH := $(shell CHECKPOINT_DISABLE=1 terraform version 2>/dev/null | grep -E '^Terraform v(1\.(1[4-9]|[2-9][0-9])|[2-9]\.[0-9]+)\.')
override TERRAFORM := $(if $(RECENT_ON_PATH),$(shell command -v terraform),$(call pinned,terraform,$(TERRAFORM_VERSION),terraform))
endif

# The demo takes any terraform that is on PATH.
DEMO_TERRAFORM := $(if $(call installed,$(TERRAFORM)),$(call either,terraform,$(TERRAFORM_VERSION),terraform),$(TERRAFORM))

ACCEPTANCE      := ./internal/provider ./internal/service/...
NEEDS_APPLIANCE := test -n "$$ONEVIEW_OV_ENDPOINT" || { echo "Set ONEVIEW_OV_ENDPOINT and the credentials. See docs/guides/acceptance-tests.md." >&2; exit 1; }

MAIN_CASES := ^TestAccContract(GeneratedConfiguration)?$$/^oneview_(ethernet_network|server_profile)$$|^TestAcc(LegacyStateIsTakenOver|ExamplesInStorageGuide)$$|^TestExampleInstalls
RUN_CASES  := go test -vet=off -json -count 1 $(TESTFLAGS) ./internal/provider -run

export CHECKPOINT_DISABLE := 1
# Only testacc may reach a real appliance.
unexport ONEVIEW_TEST_ON_APPLIANCE

# Terraform warns on every run if this names a file that does not exist.
ifeq ($(shell test -e "$(TF_CLI_CONFIG_FILE)" && echo exists),)
unexport TF_CLI_CONFIG_FILE
endif

# tfplugindocs downloads a terraform unless it finds one on PATH. The provider that it builds needs no symbols.
TFPLUGINDOCS  = PATH="$$(dirname "$(TERRAFORM)"):$$PATH" GOFLAGS="$$(go env GOFLAGS) -ldflags=-s" go tool tfplugindocs
GENERATE_DOCS = $(TFPLUGINDOCS) generate --provider-name oneview --rendered-provider-name "HPE OneView"

.DEFAULT_GOAL := help
.PHONY: help build install test lint fmt docs docs-check fuzz bench sim demo tools clean terraform linter simulator tally
.PHONY: snapshot mirror release release-check test-release test-guesses test-race test-compat testacc testacc-sim sweep

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: simulator ## Build the provider and the simulator into bin/
	go build -ldflags "-X main.version=$(VERSION) -X main.address=$(ADDRESS)" -o bin/$(PROVIDER) .

install: build ## Put the provider where terraform init finds it (VERSION, NAMESPACE)
	@set -e; for address in $(ADDRESSES); do \
		folder="$(HOME)/.terraform.d/plugins/$$address/$(VERSION)/$(PLATFORM)"; \
		mkdir -p "$$folder"; \
		install bin/$(PROVIDER) "$$folder/$(PROVIDER)_v$(VERSION)$(shell go env GOEXE)"; \
		echo "Installed in $$folder"; \
	done

# One build at a time, or the provider and the simulator each compile what they share.
snapshot: $(call installed,$(GORELEASER)) ## Build a release into dist/ (VERSION, PLATFORMS, GPG_FINGERPRINT)
	@mkdir -p .tools
	@sed $(if $(filter all,$(PLATFORMS)),'','s/&platforms .*/\&platforms [$(shell echo $(PLATFORMS) | tr -s ' ,' ,)]/') .goreleaser.yml >.tools/goreleaser.yml
	VERSION=$(VERSION) ADDRESS=$(ADDRESS) "$(GORELEASER)" release --config .tools/goreleaser.yml --snapshot --clean --parallelism 1 --timeout 3h $(if $(GPG_FINGERPRINT),,--skip sign)
	cp terraform-registry-manifest.json dist/$(PROVIDER)_$(VERSION)_manifest.json

mirror: $(if $(RELEASE),,snapshot) ## Lay a snapshot, or the release in the folder RELEASE, out as a filesystem mirror (MIRROR)
	@.ci/mirror "$(or $(RELEASE),dist)" "$(MIRROR)" $(ADDRESSES)

release: $(call installed,$(GORELEASER)) ## Publish the tag that is checked out (NAMESPACE, GPG_FINGERPRINT, GITHUB_TOKEN)
	NAMESPACE=$(NAMESPACE) ADDRESS=$(ADDRESS) "$(GORELEASER)" release --clean --parallelism 1 --timeout 3h

release-check: $(call installed,$(GORELEASER)) $(call installed,$(ACTIONLINT)) ## Check .goreleaser.yml and the workflows
	"$(GORELEASER)" check
	"$(ACTIONLINT)"

test-release: terraform ## Sign a snapshot with a throwaway key, and apply the demo from its mirror
	TERRAFORM="$(TERRAFORM)" VERSION=$(VERSION) .ci/test-release

test: terraform ## Run every test, acceptance tests included (PACKAGES, TESTFLAGS)
	TF_ACC_TERRAFORM_PATH="$(TERRAFORM)" go test -vet=off -parallel 6 -timeout 60m $(TESTFLAGS) $(PACKAGES)

test-guesses: terraform ## Run every type's contract with each of the simulator's guesses set the other way
	TF_ACC_TERRAFORM_PATH="$(TERRAFORM)" go test -vet=off -parallel 6 -timeout 60m $(TESTFLAGS) ./internal/provider -run 'Contract/other_guesses' -all-guesses

test-race: ## Run sixty profiles at once under the race detector
	go test -vet=off -race -run TestSixtyProfilesInOneProvider ./internal/provider

test-compat: tally $(foreach program,$(OLD_TERRAFORM) $(TOFU) $(TERRAGRUNT),$(call installed,$(program))) ## Run the main tests under Terraform 1.5.7, OpenTofu and Terragrunt
	TF_ACC_TERRAFORM_PATH="$(OLD_TERRAFORM)" $(RUN_CASES) '$(MAIN_CASES)' | bin/tally
	TF_ACC_TERRAFORM_PATH="$(TOFU)" TF_ACC_PROVIDER_HOST=$(TOFU_HOST) TF_ACC_PROVIDER_NAMESPACE=hashicorp ONEVIEW_TEST_TERRAGRUNT="$(TERRAGRUNT)" \
		$(RUN_CASES) '$(MAIN_CASES)|^Test(Terragrunt|ModuleTest)Example$$' | bin/tally

# One test at a time, since they share the spares.
testacc: terraform tally ## Run the acceptance tests on the appliance in ONEVIEW_OV_* (ACCTESTS, TESTFLAGS)
	@$(NEEDS_APPLIANCE)
	ONEVIEW_TEST_ON_APPLIANCE=true TF_ACC_TERRAFORM_PATH="$(TERRAFORM)" \
		go test -vet=off -json -count 1 -p 1 -parallel 1 -timeout 0 -run '$(value ACCTESTS)' $(TESTFLAGS) $(ACCEPTANCE) | bin/tally

testacc-sim: build terraform ## Run testacc on a separate simulator that others use, and check their objects (ACCTESTS)
	TERRAFORM="$(TERRAFORM)" ACCTESTS='$(value ACCTESTS)' .ci/testacc-sim/run

sweep: ## Remove what an aborted testacc left on the appliance
	@$(NEEDS_APPLIANCE)
	go run ./internal/cmd/sweep

lint: linter ## Run go vet and golangci-lint (LINTFLAGS)
	go vet $(PACKAGES)
	$(LINTER) run $(LINTFLAGS) $(PACKAGES)

fmt: linter terraform ## Format the Go code and the examples
	$(LINTER) fmt
	"$(TERRAFORM)" fmt -recursive examples

docs: terraform ## Generate docs/ from the schemas, templates/ and examples/
	$(GENERATE_DOCS)

docs-check: terraform ## Fail if docs/ is stale, or is not what the registry accepts
	@set -e; mkdir -p .tools; fresh=$$(mktemp -d .tools/docs.XXXXXX); trap 'rm -rf "$$fresh"' EXIT; \
	cp -R docs/. "$$fresh"; \
	log=$$($(GENERATE_DOCS) --rendered-website-dir "$$fresh" 2>&1) || { echo "$$log" >&2; exit 1; }; \
	diff -ru docs "$$fresh" || { echo "docs/ is stale: run make docs" >&2; exit 1; }
	@log=$$($(TFPLUGINDOCS) validate --provider-name oneview 2>&1) || { echo "$$log" >&2; exit 1; }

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

demo: build $(call installed,$(DEMO_TERRAFORM)) ## Apply, destroy and rehearse an example against the simulator
	TERRAFORM="$(DEMO_TERRAFORM)" BIN="$(CURDIR)/bin" examples/demo/run.sh

tools: linter terraform ## Install golangci-lint, and terraform unless PATH has 1.14 or later

clean: ## Remove builds and installed tools
	rm -rf bin dist mirror .tools

tally:
	go build -o bin/ ./internal/cmd/tally

simulator:
	go build -o bin/ ./internal/cmd/ovsim

terraform: $(call installed,$(TERRAFORM))

linter: $(LINTER_HOME)/bin/golangci-lint
	@mkdir -p .tools/bin
	@ln -sf ../../$< $(LINTER)

.tools/terraform-%/bin/terraform:
ifdef MICROMAMBA
	$(FROM_CONDA) "$(CURDIR)/.tools/terraform-$*" terraform=$*
else
	mkdir -p $(@D)
	go tool hc-install install -version $* -path "$(CURDIR)/$(@D)" terraform
endif

# The stem is a package and its version, such as opentofu-1.11.5.
ifdef MICROMAMBA
INSTALL_PACKAGE = $(FROM_CONDA) "$(CURDIR)/.tools/$*" $(subst -,=,$*)
else
INSTALL_PACKAGE = @echo "$(@F) is not on PATH. Install $(subst -, ,$*) or later, or install micromamba, with which make fetches it from conda-forge." >&2; exit 1
endif

.tools/%/bin/tofu:
	$(INSTALL_PACKAGE)

.tools/%/bin/terragrunt:
	$(INSTALL_PACKAGE)

.tools/%/bin/goreleaser:
	$(INSTALL_PACKAGE)

.tools/%/bin/actionlint:
	$(INSTALL_PACKAGE)

$(LINTER_HOME)/bin/golangci-lint:
ifdef MICROMAMBA
	$(FROM_CONDA) "$(CURDIR)/$(LINTER_HOME)" golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
