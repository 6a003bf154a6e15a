GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/tools/golangci-lint-$(GOLANGCI_LINT_VERSION)

.PHONY: build test race vet lint check check-all bench

build: ## The static binary, as bin/loam
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/loam

test:
	go test ./...

race: ## Needs a C compiler
	go test -race ./...

vet:
	go vet ./...
	go mod tidy -diff

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run ./...

check: vet lint test race ## What CI runs

check-all: check ## Also the slow checks: failover, other platforms, and a trial of the benchmarks
	go test -tags slow -run Failover ./cmd/loam
	for target in linux/arm64 darwin/amd64 darwin/arm64 windows/amd64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} CGO_ENABLED=0 go build ./... || exit 1; \
	done
	go run ./bench -n 5000 -queries 20
	go run ./bench -n 5000 -queries 20 -team 20

bench:
	go run ./bench -n 100000,1000000
	go run ./bench -team 10000

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin/tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/tools/golangci-lint $@
