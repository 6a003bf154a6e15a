GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)
MODEL_HOME := $(CURDIR)/bin/home
SMALL_MODEL := $(MODEL_HOME)/models/sentence-transformers/all-MiniLM-L6-v2
GRANITE := $(MODEL_HOME)/models/ibm-granite
MODEL := $(GRANITE)/granite-embedding-small-english-r2
TANTIVY := bin/tools/tantivy-0.27/bin/python
FUZZTIME := 30s
SIDE_BY_SIDE := Racing|Two(Engines|Processes|Nodes)|Processes|While|Background|AnyNode|OneNode|DoesNotWait|DuringAnImport|Close
FAISS := bin/tools/faiss-1.16/bin/python

.PHONY: build issuer test test-model test-python test-typescript race vet lint check check-all record fuzz vuln bench bench-words

build: ## The static binary, as bin/loam
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/loam

issuer: ## Installs the OpenID Connect issuer for the tests of sign-in. Needs npm
	cd cmd/loam/testdata/issuer && npm ci --ignore-scripts --no-audit --no-fund

test:
	go test ./...

test-model: build issuer ## Pulls the three models, 410 MB, and runs all the tests, with those that need them
	for model in small multilingual english; do LOAM_HOME=$(MODEL_HOME) bin/loam model pull $$model || exit 1; done
	LOAM_TEST_MODEL=$(SMALL_MODEL) LOAM_TEST_GRANITE=$(GRANITE) go test ./...

test-python: build ## Also ruff and mypy
	LOAM_BINARY=bin/loam clients/python/check.sh

test-typescript: build ## Also ESLint, Prettier and tsc
	LOAM_BINARY=bin/loam clients/typescript/check.sh

race: ## The tests that run things side by side, under the race detector. Needs a C compiler
	go test -race -run '$(SIDE_BY_SIDE)' . ./conversation ./internal/serve/server
	go test -race ./internal/job ./internal/search/index ./session/... ./store/inmem ./store/sqlite

vet:
	go vet ./...
	go mod tidy -diff

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...

check: vet lint test-model test-python test-typescript race ## What CI runs

check-all: check $(TANTIVY) ## Also the slow checks, which need qemu-user, goreleaser and llama.cpp
	go test -race -timeout 30m ./...
	go test -tags slow -run Failover ./cmd/loam
	go test -tags slow -run NoProbeAtAll ./internal/serve/server
	go test -tags slow -timeout 30m -run TestUpgrade ./cmd/loam
	.ci/check-llama
	.ci/check-clients
	GOARCH=arm64 LOAM_TEST_MODEL=$(SMALL_MODEL) go test -exec qemu-aarch64 ./internal/encoder/simd ./internal/encoder ./internal/search/vector ./embedding/local
	go generate ./internal/encoder/simd && git diff --exit-code internal/encoder/simd
	go run ./bench/faults
	.ci/check-release
	go run ./bench -n 5000 -queries 20
	go run ./bench -n 5000 -queries 20 -tantivy $(TANTIVY)
	go run ./bench -n 5000 -queries 20 -team 20
	go run ./bench -n 1000 -queries 20 -nodes 2
	go run ./bench -n 1000 -queries 20 -model $(MODEL)
	go run ./bench -n 1000 -pages 10 -model $(MODEL)
	go run ./bench -n 1000 -queries 20 -web
	go run ./bench -turns 200
	go run ./bench -growth 100
	go run ./bench/leaving -users 30,60
	go run ./bench -n 2000 -erasures 3
	go run ./bench/updates -model $(MODEL) -set tuning
	go run ./bench/replay -model $(MODEL) -set tuning
	$(MAKE) bench-vectors TEXTS=docs/architecture.md QUERIES=bench/notes/unrelated.txt VECTORS='-n 5000 -dir bin/vectors-trial'

record: ## Adds what is new to the records in compat/, and writes docs/commands.md
	LOAM_TEST_RECORD=1 go test -count=1 -run 'Promises|Reference' ./cmd/loam ./internal/cli ./internal/testkit/compat

fuzz:
	go test -list '^Fuzz' ./... | awk '/^Fuzz/ { targets[n++] = $$1 } /^ok/ { while (n) print targets[--n], $$2 }' | \
		while read -r target package; do go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit 1; done

vuln: ## Needs vuln.go.dev
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...

bench: test-model bench-words ## bench/code needs the network, pip and npm
	go run ./bench -n 100000,1000000
	go run ./bench -team 10000
	go run ./bench -nodes 3 -n 20000
	go run ./bench -model $(MODEL)
	go run ./bench -pages 1000 -model $(MODEL)
	go run ./bench -web
	go run ./bench -turns 10000
	go run ./bench -growth 5000
	go run ./bench/leaving
	go run ./bench -n 100000,1000000 -erasures 21
	go run ./bench/updates -model $(MODEL)
	go run ./bench/updates -model $(MODEL) -facts 10000,100000
	go run ./bench/updates -model $(MODEL) -overhead
	go run ./bench/replay -model $(MODEL)
	go run ./bench/prompts -model $(MODEL)
	$(if $(TEXTS),$(MAKE) bench-vectors)
	go run ./bench/sync
	go run ./bench/sync -through folder
	go run ./bench/code
	go run ./bench/code -hook 50000 -model $(MODEL)

bench-words: $(TANTIVY) ## Needs 12 GB of disk
	go run ./bench -tantivy $(TANTIVY) -n 100000,1000000,10000000 -queries 1000

$(TANTIVY):
	python3 -m venv $(@:/bin/python=)
	$@ -m pip install --quiet tantivy==0.27.0 || { rm $@; exit 1; }

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin/tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/tools/golangci-lint $@

.PHONY: bench-vectors
bench-vectors: $(FAISS) ## Needs TEXTS and QUERIES, which are files with a text on each line, and the models that test-model pulls
	go run ./bench/vectors -model $(SMALL_MODEL) -python $(FAISS) -texts "$(TEXTS)" -queries "$(QUERIES)" $(VECTORS)

$(FAISS):
	python3 -m venv $(dir $(@D))
	$@ -m pip install --quiet faiss-cpu==1.16.1 usearch==2.26.6 || { rm $@; exit 1; }
