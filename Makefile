# docs/development.md describes these targets. scripts/with installs the tools that each one lacks.

BINARY := bin/footlight$(shell go env GOEXE)
WITH := $(CURDIR)/scripts/with
PACK_VSIX := go run ./scripts/dist -vsix dist/footlight.vsix
export CGO_ENABLED := 0

.PHONY: build demo vsix dist bench soak test lint lint-go lint-js lint-lua lint-python types test-go test-packages test-vscode test-neovim test-helix

build:
	go build -o $(BINARY) ./cmd/footlight

demo: build
	cd examples/go && "$(WITH)" browser -- ../../$(BINARY) run

vsix:
	"$(WITH)" npm-packages -- $(PACK_VSIX)

dist:
	rm -rf dist/release
	GOFLAGS="$$(go env GOFLAGS) -trimpath" "$(WITH)" npm-packages -- go run ./scripts/dist $(PLATFORMS)

bench: build
	"$(WITH)" chromium chromedriver node-22 wasm-bindgen-test-runner -- go run ./bench $(ARGS)

soak:
	"$(WITH)" chromium node-22 -- go run ./bench -soak 1000

test: lint types test-go test-packages test-vscode test-neovim test-helix

lint: lint-go lint-js lint-lua lint-python

lint-go:
	"$(WITH)" --suite "Go lint" golangci-lint -- golangci-lint run
	cd examples/go && "$(WITH)" --suite "Go lint of the example" golangci-lint -- env GOOS=js GOARCH=wasm golangci-lint run

lint-js:
	"$(WITH)" --suite ESLint npm-packages -- eslint --max-warnings 0

lint-lua:
	cd editors/neovim && "$(WITH)" --suite "Lua lint" luacheck -- luacheck --quiet .

lint-python:
	"$(WITH)" --suite "Python lint" ruff -- ruff check --no-cache examples

types:
	"$(WITH)" --suite "type check" npm-packages -- sh -c 'tsc -p . && tsc -p editors/vscode && tsc -p npm && tsc -p discovery/script/foreign/evaluator && tsc -p executor/script/vite/server'

test-go:
	"$(WITH)" --suite "Go tests" chromium firefox xvfb xdotool python npm-packages vitest wasm-bindgen crates googletest -- go test -timeout 30m ./...

test-packages:
	"$(WITH)" --suite "package tests" chromium python npm-packages unzip -- node --test --test-reporter=spec scripts/dist.test.mjs

test-vscode:
	"$(WITH)" --suite "VS Code tests" chromium firefox xvfb xdotool python npm-packages code-server wasm-bindgen crates googletest -- \
		sh -c '$(PACK_VSIX) && node --test --test-concurrency=1 --test-reporter=spec editors/vscode/test/*.test.mjs'

test-neovim test-helix: test-%: build
	"$(WITH)" --suite "$* tests" chromium npm-packages tmux $* -- node --test --test-reporter=spec editors/$*/test/*.test.mjs
