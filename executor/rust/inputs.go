package rust

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"footlight/discovery"
	"footlight/discovery/project"
)

// packageInputs returns what can change any of a package's test binaries, or nil if that cannot be told.
// Packages from a registry or a repository are named by the lock file, and do not change.
func packageInputs(messages []cargoMessage, settings *project.Project, tested project.CargoTarget) []string {
	inputs := append(toolchainInputs(settings), filepath.Join(tested.WorkspaceDir, "Cargo.toml"), filepath.Join(tested.WorkspaceDir, "Cargo.lock"))
	folders := map[string]string{}
	for _, m := range messages {
		if m.Reason != "compiler-artifact" || !strings.Contains(m.PackageID, "path+file:") {
			continue
		}
		dir := filepath.Dir(m.Manifest)
		folders[m.PackageID] = dir
		inputs = append(inputs, filepath.Join(dir, "build.rs"))
		// A package may take settings from a workspace anywhere above it.
		for at := range discovery.Upward(dir) {
			inputs = append(inputs, filepath.Join(at, "Cargo.toml"))
		}
		// No program is linked into a test.
		if m.Executable == "" {
			sources := sourcesOf(m, tested.WorkspaceDir)
			if sources == nil {
				return nil
			}
			inputs = append(inputs, sources...)
		}
	}
	for _, m := range messages {
		if dir := folders[m.PackageID]; m.OutDir != "" && dir != "" {
			inputs = append(inputs, buildScriptInputs(dir, m.OutDir)...)
		}
	}
	return inputs
}

// toolchainInputs returns the files that configure Cargo and pick its compiler, wherever they may appear.
func toolchainInputs(settings *project.Project) []string {
	rustup := toolHome(settings, "RUSTUP_HOME", ".rustup")
	inputs := []string{filepath.Join(cargoHome(settings), "config.toml"), filepath.Join(cargoHome(settings), "config"), filepath.Join(rustup, "settings.toml")}
	for at := range discovery.Upward(settings.Dir) {
		for _, name := range []string{".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"} {
			inputs = append(inputs, filepath.Join(at, name))
		}
	}
	toolchains, _ := os.ReadDir(filepath.Join(rustup, "toolchains")) // Rust may be installed in another way
	for _, toolchain := range toolchains {
		if compiler, err := exec.LookPath(filepath.Join(rustup, "toolchains", toolchain.Name(), "bin", "rustc")); err == nil {
			inputs = append(inputs, compiler)
		}
	}
	if compiler, err := exec.LookPath("rustc"); err == nil {
		inputs = append(inputs, compiler)
	}
	return inputs
}

// sourcesOf returns the files that the compiler read for an artifact, or nil if it has left no list of them.
func sourcesOf(artifact cargoMessage, workspace string) []string {
	for _, file := range artifact.Filenames {
		dir, stem := filepath.Dir(file), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		if artifact.Target.Kind[0] == "custom-build" {
			// build/PACKAGE-HASH/build-script-build is compiled as build_script_build-HASH.
			stem = strings.ReplaceAll(stem, "-", "_") + dir[max(0, strings.LastIndexByte(dir, '-')):]
		}
		for _, name := range []string{stem, strings.TrimPrefix(stem, "lib")} {
			for _, folder := range []string{filepath.Join(dir, "deps"), dir} {
				if list, err := os.ReadFile(filepath.Join(folder, name+".d")); err == nil {
					return parseDepInfo(string(list), workspace)
				}
			}
		}
	}
	return nil
}

// parseDepInfo reads the compiler's makefile, in which each source also has a rule of its own, with no prerequisites.
func parseDepInfo(list, workspace string) []string {
	var sources []string
	for line := range strings.Lines(list) {
		if source, ok := strings.CutSuffix(strings.TrimRight(line, "\r\n"), ":"); ok && !strings.HasPrefix(line, "# ") {
			sources = append(sources, project.Abs(workspace, strings.ReplaceAll(source, `\ `, " ")))
		}
	}
	return sources
}

// buildScriptInputs returns what makes Cargo run a package's build script again: what it names, or else the whole package.
func buildScriptInputs(dir, outDir string) []string {
	printed, _ := os.ReadFile(filepath.Join(filepath.Dir(outDir), "output")) // without it, the whole package counts
	var inputs []string
	narrowed := false
	for line := range strings.Lines(string(printed)) {
		instruction, ok := strings.CutPrefix(strings.TrimSpace(line), "cargo:")
		key, value, _ := strings.Cut(strings.TrimPrefix(instruction, ":"), "=")
		narrowed = narrowed || ok && strings.HasPrefix(key, "rerun-if-")
		if ok && key == "rerun-if-changed" {
			inputs = append(inputs, treeOf(project.Abs(dir, value), func(string) bool { return false })...)
		}
	}
	if narrowed {
		return inputs
	}
	return treeOf(dir, func(folder string) bool {
		isOtherPackage := exists(filepath.Join(folder, "Cargo.toml"))
		isBuildFolder := exists(filepath.Join(folder, "CACHEDIR.TAG")) || discovery.Within(folder, outDir)
		return isOtherPackage || isBuildFolder || strings.HasPrefix(filepath.Base(folder), ".")
	})
}

// treeOf returns a path and all that is below it, but for the folders to skip.
func treeOf(root string, skip func(folder string) bool) []string {
	paths := []string{root}
	// The separator has a link at the root followed.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		if path = filepath.Clean(path); path == root || entry == nil {
			return nil
		}
		if entry.IsDir() && skip(path) {
			return fs.SkipDir
		}
		paths = append(paths, path)
		return nil
	})
	return paths
}

// withoutGenerated leaves out what build scripts write, which follows from their own inputs.
func withoutGenerated(inputs []string, messages []cargoMessage) []string {
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	for _, m := range messages {
		if m.OutDir != "" {
			inputs = slices.DeleteFunc(inputs, func(path string) bool { return discovery.Within(m.OutDir, path) })
		}
	}
	return inputs
}
