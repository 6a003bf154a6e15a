GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)
MODEL_HOME := $(CURDIR)/bin/home
MODEL := $(MODEL_HOME)/models/sentence-transformers/all-MiniLM-L6-v2

.PHONY: build test test-model race vet lint check check-all bench

build: ## The static binary, as bin/loam
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/loam

test:
	go test ./...

test-model: build ## Pulls the real model, 90 MB, and runs the tests that need it
	LOAM_HOME=$(MODEL_HOME) bin/loam model pull
	LOAM_TEST_MODEL=$(MODEL) go test . ./cmd/loam ./embedding/local ./internal/wordpiece ./internal/coverage

race: ## Needs a C compiler
	go test -race ./...

vet:
	go vet ./...
	go mod tidy -diff

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...

check: vet lint test test-model race ## What CI runs

check-all: check ## Also the slow checks: failover, other platforms (arm64 needs qemu-user), and a trial of the benchmarks
	go test -tags slow -run Failover ./cmd/loam
	GOARCH=arm64 LOAM_TEST_MODEL=$(MODEL) go test -exec qemu-aarch64 ./internal/simd ./internal/bert ./internal/vector ./embedding/local
	go generate ./internal/simd && git diff --exit-code internal/simd
	for target in linux/arm64 darwin/amd64 darwin/arm64 windows/amd64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} CGO_ENABLED=0 go build ./... || exit 1; \
	done
	go run ./bench -n 5000 -queries 20
	go run ./bench -n 5000 -queries 20 -team 20
	go run ./bench -n 1000 -queries 20 -model $(MODEL)
	go run ./bench -n 1000 -pages 10 -model $(MODEL)
	go run ./bench -n 1000 -queries 20 -web
	go run ./bench -turns 200

bench: test-model
	go run ./bench -n 100000,1000000
	go run ./bench -team 10000
	go run ./bench -model $(MODEL)
	go run ./bench -pages 1000 -model $(MODEL)
	go run ./bench -web
	go run ./bench -turns 10000

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin/tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/tools/golangci-lint $@
