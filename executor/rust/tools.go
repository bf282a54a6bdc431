package rust

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"footlight/discovery/process"
	"footlight/discovery/project"
)

// runTool runs one of the user's tools in the project's folder, where its configs and its pinned toolchain apply.
func runTool(ctx context.Context, settings *project.Project, name string, args ...string) (stdout, stderr string, err error) {
	cmd := process.Command(ctx, name, args...)
	cmd.Dir = settings.Dir
	process.Setenv(cmd, settings.Env)
	var out, diagnostics strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	err = process.Run(cmd)
	return out.String(), strings.TrimSpace(diagnostics.String()), err
}

func lookupEnv(settings *project.Project, name string) (string, bool) {
	if value, ok := settings.Env[name]; ok {
		return value, true
	}
	return os.LookupEnv(name)
}

// toolHome returns the folder that a variable names, or else the usual one in the user's home.
func toolHome(settings *project.Project, variable, usual string) string {
	set, _ := lookupEnv(settings, variable)
	home, _ := os.UserHomeDir()
	return cmp.Or(set, filepath.Join(home, usual))
}

func cargoHome(settings *project.Project) string { return toolHome(settings, "CARGO_HOME", ".cargo") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// cli is an installed wasm-bindgen.
type cli struct{ path, version string }

func (c cli) String() string { return fmt.Sprintf("wasm-bindgen %s (%s)", c.version, c.path) }

// installedCLIs gives those on PATH, in Cargo's folder of programs, and in wasm-pack's cache.
func installedCLIs(ctx context.Context, settings *project.Project) iter.Seq[cli] {
	path, _ := lookupEnv(settings, "PATH")
	folders := append(filepath.SplitList(path), filepath.Join(cargoHome(settings), "bin"))
	userCache, _ := os.UserCacheDir()
	packCache, _ := lookupEnv(settings, "WASM_PACK_CACHE")
	packCache = cmp.Or(packCache, filepath.Join(userCache, ".wasm-pack"))
	entries, _ := os.ReadDir(packCache) // most users have none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "wasm-bindgen") {
			folders = append(folders, filepath.Join(packCache, entry.Name()), filepath.Join(packCache, entry.Name(), "bin"))
		}
	}
	return func(yield func(cli) bool) {
		seen := map[string]bool{}
		for _, folder := range folders {
			program, err := exec.LookPath(filepath.Join(folder, "wasm-bindgen"))
			if err != nil || !filepath.IsAbs(program) || seen[program] {
				continue
			}
			seen[program] = true
			said, _, err := runTool(ctx, settings, program, "--version")
			if words := strings.Fields(said); err == nil && len(words) > 1 && !yield(cli{program, words[1]}) {
				return
			}
		}
	}
}

// findCLI returns the wasm-bindgen of a crate's version. No other can read what the crate has left for it.
func findCLI(ctx context.Context, settings *project.Project, version string) (string, error) {
	problem := "which is not installed"
	for installed := range installedCLIs(ctx, settings) {
		if installed.version == version {
			return installed.path, nil
		}
		problem = fmt.Sprintf("but found %s", installed)
	}
	return "", fmt.Errorf("the tests need wasm-bindgen %s, %s; run: cargo install wasm-bindgen-cli --locked --version %[1]s", version, problem)
}
