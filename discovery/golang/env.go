package golang

import (
	"cmp"
	"context"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// goEnv is the go command's settings: the environment, over what `go env -w` has saved.
type goEnv struct{ saved map[string]string }

func readGoEnv() goEnv {
	path := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); path == "" && err == nil {
		path = filepath.Join(dir, "go", "env")
	}
	env := goEnv{saved: map[string]string{}}
	if path == "off" {
		return env
	}
	text, _ := os.ReadFile(path) // most users have none
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		env.saved[key] = value
	}
	return env
}

func (e goEnv) get(key string) string {
	return cmp.Or(os.Getenv(key), e.saved[key])
}

func (e goEnv) moduleCache() string {
	goPath, _, _ := strings.Cut(cmp.Or(e.get("GOPATH"), build.Default.GOPATH), string(filepath.ListSeparator))
	return cmp.Or(e.get("GOMODCACHE"), filepath.Join(goPath, "pkg", "mod"))
}

// standardLibrary asks the go command, since the module in dir may select another toolchain than the installed one.
func standardLibrary(ctx context.Context, dir string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOROOT")
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("asking go for the standard library's folder: %w", err)
	}
	return filepath.Join(strings.TrimSpace(string(out)), "src"), nil
}

// cutTags returns the tags of the last -tags among some flags, which is the one that go obeys, and the other flags.
func cutTags(flags []string) (tags, others []string) {
	for i := 0; i < len(flags); i++ {
		name, value, joined := strings.Cut(strings.Trim(flags[i], `'"`), "=")
		if name != "-tags" && name != "--tags" {
			others = append(others, flags[i])
			continue
		}
		if !joined && i+1 < len(flags) {
			i++
			value = flags[i]
		}
		tags = strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
	}
	return tags, others
}

// mergeTags returns all of a project's tags, and its flags with them as one -tags.
// On the command line that replaces the one in GOFLAGS, so it repeats those.
func mergeTags(goFlags string, buildFlags, ownTags []string) (tags, flags []string) {
	inherited, _ := cutTags(strings.Fields(goFlags))
	flagged, flags := cutTags(buildFlags)
	tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(inherited, flagged, ownTags))))
	if len(flagged)+len(ownTags) > 0 {
		flags = append(flags, "-tags="+strings.Join(tags, ","))
	}
	return tags, flags
}
