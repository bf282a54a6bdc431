// Dist builds Footlight's packages for the platforms that it is given, such as linux/arm64, or else for all.
// It runs in the root of the checkout. docs/install.md describes what it makes.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const program = "./cmd/footlight"

// release is what the packages of all platforms share.
type release struct {
	version string
	out     string
	// work is a temporary folder.
	work string
	// made are the names of the finished packages.
	made []string
}

func main() {
	r := &release{}
	flag.StringVar(&r.out, "out", "dist/release", "the `folder` for the packages")
	vsix := flag.String("vsix", "", "pack only the VS Code extension, for $GOOS and $GOARCH, as this `file`")
	flag.Parse()
	if err := r.run(context.Background(), *vsix, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r *release) run(ctx context.Context, vsix string, names []string) error {
	version, err := os.ReadFile(program + "/VERSION")
	if err != nil {
		return err
	}
	r.version = string(bytes.TrimSpace(version))
	if r.work, err = os.MkdirTemp("", "footlight-dist"); err != nil {
		return err
	}
	defer os.RemoveAll(r.work)
	if vsix != "" {
		return r.packOnlyExtension(ctx, vsix)
	}
	targets, err := platformsNamed(names)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	completions, err := r.completionScripts(ctx)
	if err != nil {
		return err
	}
	for _, target := range targets {
		if err := r.packPlatform(ctx, target, completions); err != nil {
			return fmt.Errorf("packing for %s: %w", target, err)
		}
	}
	if err := r.packNPMLauncher(); err != nil {
		return err
	}
	return r.writeChecksums()
}

func (r *release) packPlatform(ctx context.Context, target platform, completions []file) error {
	built, err := r.contents(ctx, target)
	if err != nil {
		return err
	}
	docs, err := readFiles("README.md", "CHANGELOG.md")
	if err != nil {
		return err
	}
	folder, extension := fmt.Sprintf("footlight_%s_%s_%s", r.version, target.os, target.arch), ".tar.gz"
	if target.os == "windows" {
		extension = ".zip"
	}
	if err := writeArchive(r.add(folder+extension), folder, slices.Concat(built, docs, completions)); err != nil {
		return err
	}
	if err := r.packNPMBinary(target, built); err != nil {
		return err
	}
	return r.packExtension(ctx, target, built, r.add(target.npmPackage()+"-"+r.version+".vsix"))
}

func (r *release) packOnlyExtension(ctx context.Context, path string) error {
	target := platform{build.Default.GOOS, build.Default.GOARCH}
	built, err := r.contents(ctx, target)
	if err != nil {
		return err
	}
	return r.packExtension(ctx, target, built, path)
}

func (r *release) packExtension(ctx context.Context, target platform, built []file, path string) error {
	stage := filepath.Join(r.work, target.os, target.arch, "extension")
	for _, f := range built {
		if f.executable {
			f.name = "bin/" + f.name
		}
		if err := f.writeInto(stage); err != nil {
			return err
		}
	}
	_, err := output(exec.CommandContext(ctx, "node", "editors/vscode/pack.mjs", stage, r.version, target.nodeOS()+"-"+target.nodeArch(), path))
	return err
}

// compile returns the path of a platform's binary. Go leaves one alone that is up to date.
func (r *release) compile(ctx context.Context, target platform) (string, error) {
	path := filepath.Join(r.work, target.os, target.arch, target.binary())
	_, err := output(target.goCommand(ctx, "build", "-ldflags=-s -w", "-o", path, program))
	return path, err
}

// contents returns what every package of a platform holds: the binary, and the licences that must go with it.
func (r *release) contents(ctx context.Context, target platform) ([]file, error) {
	path, err := r.compile(ctx, target)
	if err != nil {
		return nil, err
	}
	files, err := readFiles(path, "LICENSE")
	if err != nil {
		return nil, err
	}
	files[0].executable = true
	text, err := notices(ctx, target)
	return append(files, file{name: "NOTICES", data: text}), err
}

func (r *release) completionScripts(ctx context.Context) ([]file, error) {
	footlight, err := r.compile(ctx, platform{runtime.GOOS, runtime.GOARCH})
	if err != nil {
		return nil, err
	}
	var scripts []file
	for _, shell := range []struct{ name, file string }{
		{"bash", "footlight.bash"}, {"fish", "footlight.fish"}, {"powershell", "footlight.ps1"}, {"zsh", "_footlight"},
	} {
		script, err := output(exec.CommandContext(ctx, footlight, "completion", shell.name))
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, file{name: "completions/" + shell.file, data: script})
	}
	return scripts, nil
}

// add counts a package in, and returns its path.
func (r *release) add(name string) string {
	r.made = append(r.made, name)
	return filepath.Join(r.out, name)
}

func (r *release) writeChecksums() error {
	var sums bytes.Buffer
	for _, name := range slices.Sorted(slices.Values(r.made)) {
		data, err := os.ReadFile(filepath.Join(r.out, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	fmt.Print(sums.String())
	return file{name: "SHA256SUMS", data: sums.Bytes()}.writeInto(r.out)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return out, nil
}
