.DEFAULT_GOAL := help

# Generators and linters stay out of go.mod. Each version is built once for all of a user's checkouts.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/surtido/tools
TEMPL_VERSION := v0.3.1118
LINT_VERSION := 2.12.2
TEMPL := $(TOOLS)/templ-$(TEMPL_VERSION)/templ
LINT := $(TOOLS)/golangci-lint-$(LINT_VERSION)/bin/golangci-lint

# Runs a command where it can find what scripts/install.sh installed.
WITH := scripts/install.sh --run

.PHONY: help run build test test-tools test-go test-browser screenshots generate templates assets lint lint-go lint-scripts check-generated bench dist stored-database phone-speed

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Install what is missing, build, and start the demo
	@scripts/install.sh postgres redis
	@exec bin/surtido demo

build: ## Build bin/surtido
	go build -o bin/surtido ./cmd/surtido

test: test-tools test-go test-browser ## Install what is missing and run all tests

# All at once, so that whoever has to install something is told before the long wait, and only once.
test-tools:
	@scripts/install.sh postgres redis compiler node packages chromium

# The race detector would wait a second after each package for goroutines, and none may outlive the tests.
# The workers' tests mostly wait, so they start first.
test-go: ## Run the Go tests with the race detector; vet is part of lint
	@scripts/install.sh postgres redis compiler
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(WITH) go test -race -vet=off ./workers ./...

test-browser: build ## Run the browser tests
	@scripts/install.sh postgres redis node packages chromium
	$(WITH) npm run --silent e2e

screenshots: build ## Take the README's pictures again
	@scripts/install.sh postgres redis node packages chromium
	$(WITH) npx playwright test --config e2e/pictures

generate: templates assets ## Regenerate the committed templates and assets

templates: $(TEMPL) ## Regenerate only the Go code of the templ files
	$(TEMPL) generate -log-level warn -path views

assets:
	@scripts/install.sh node packages
	$(WITH) npm run --silent assets

check-generated: ## Fail if regenerating changes a file
	@scripts/unchanged.sh $(MAKE) --no-print-directory generate

lint: lint-go lint-scripts ## Run the linters and type checks

lint-go: $(LINT) ## Lint only the Go code; PACKAGES=./store/... narrows it
	$(LINT) run $(PACKAGES)
	$(if $(PACKAGES),,cd bench && $(LINT) run)

lint-scripts:
	@scripts/install.sh node packages
	$(WITH) npm run --silent lint

bench: build ## Compare with River and DBOS; ARGS=-h lists the options
	@scripts/install.sh postgres redis
	go -C bench build -o ../bin/bench .
	go run ./scripts/withservers bin/bench -surtido bin/surtido $(ARGS)

dist: ## Build release archives and packages in dist/; TARGETS=linux/amd64 narrows it
	@VERSION='$(VERSION)' scripts/dist.sh $(TARGETS)

stored-database: ## Store this schema's database for later releases to be tested against
	$(WITH) go test ./cmd/surtido -count=1 -v -run TestStoreThisReleasesDatabase -tags release

phone-speed: build ## Measure a phone's time to usable on 3G
	@scripts/install.sh postgres redis node packages chromium
	$(WITH) npx playwright test --config e2e/measure

$(TEMPL):
	CGO_ENABLED=0 GOBIN=$(@D) go install github.com/a-h/templ/cmd/templ@$(TEMPL_VERSION)

# Building the linter takes two minutes, so conda-forge's build is taken where micromamba can get it.
$(LINT):
	micromamba create -y -q -p $(dir $(@D)) --override-channels -c conda-forge golangci-lint=$(LINT_VERSION) 2>/dev/null || \
		CGO_ENABLED=0 GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
