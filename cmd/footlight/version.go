package main

import (
	_ "embed"
	"strings"
)

// versionFile is the one place that states the version. scripts/dist reads it for the packages.
//
//go:embed VERSION
var versionFile string

func version() string {
	return strings.TrimSpace(versionFile)
}
