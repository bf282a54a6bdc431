package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// platform is a GOOS and a GOARCH.
type platform struct{ os, arch string }

func platforms() []platform {
	return []platform{
		{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
	}
}

// platformsNamed takes no name for all.
func platformsNamed(names []string) ([]platform, error) {
	all := platforms()
	if len(names) == 0 {
		return all, nil
	}
	var named []platform
	for _, name := range names {
		i := slices.IndexFunc(all, func(p platform) bool { return p.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is none of the platforms %v", name, all)
		}
		named = append(named, all[i])
	}
	return named, nil
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) binary() string {
	if p.os == "windows" {
		return "footlight.exe"
	}
	return "footlight"
}

// nodeOS and nodeArch are the names that Node, npm and VS Code use.
func (p platform) nodeOS() string {
	if p.os == "windows" {
		return "win32"
	}
	return p.os
}

func (p platform) nodeArch() string {
	if p.arch == "amd64" {
		return "x64"
	}
	return p.arch
}

func (p platform) npmPackage() string { return "footlight-" + p.nodeOS() + "-" + p.nodeArch() }

func (p platform) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0")
	return cmd
}
