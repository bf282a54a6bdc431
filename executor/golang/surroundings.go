package golang

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"footlight/executor/host"
)

// startupBytes is the room that the linker leaves for arguments and environment together.
const startupBytes = 8192

func (p *program) environment(temp string) map[string]string {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			env[name] = value
		}
	}
	maps.Copy(env, p.settings.Env)
	env["PWD"], env["TMPDIR"] = filepath.ToSlash(p.dir), filepath.ToSlash(temp)
	if env["GOTMPDIR"] != "" {
		env["GOTMPDIR"] = env["TMPDIR"] // t.TempDir prefers it
	}
	return env
}

// inProcessHTTP reports whether net/http should use Go's own in-memory network and not the browser's fetch.
// Go decides that once, at start. An httptest server listens on the former, where fetch can never reach it.
func (p *program) inProcessHTTP(env map[string]string) bool {
	if choice := env["FOOTLIGHT_GO_HTTP"]; choice != "" {
		return choice == "memory"
	}
	return bytes.Contains(p.module.Bytes, []byte("net/http/httptest.newLocalListener"))
}

// startupSize is what one string takes of the room: itself, terminated and aligned, and its pointer.
func startupSize(length int) int {
	const word = 8
	return (length+word)/word*word + word
}

// fitEnvironment leaves out the largest variables until the rest fit beside the arguments, and says which.
func fitEnvironment(argv []string, env map[string]string) (fitted map[string]string, leftOut string, err error) {
	const terminators = 2 * 8
	size := func(name string) int { return startupSize(len(name) + len("=") + len(env[name])) }
	room := startupBytes - terminators - 1
	for _, arg := range argv {
		room -= startupSize(len(arg))
	}
	for name := range env {
		room -= size(name)
	}
	names := slices.SortedFunc(maps.Keys(env), func(a, b string) int { return cmp.Or(len(b)+len(env[b])-len(a)-len(env[a]), cmp.Compare(a, b)) })
	var dropped []string
	for _, name := range names {
		if room >= 0 {
			break
		}
		if name != "TMPDIR" {
			room += size(name)
			dropped = append(dropped, name)
			delete(env, name)
		}
	}
	if room < 0 {
		return nil, "", fmt.Errorf("the arguments are longer than the %d bytes that Go allows on js/wasm", startupBytes)
	}
	if len(dropped) > 0 {
		leftOut = fmt.Sprintf("left out of the environment, which Go limits to %d bytes on js/wasm: %s", startupBytes, strings.Join(dropped, ", "))
	}
	return env, leftOut, nil
}

// roots returns the files that the program may use.
func (p *program) roots(temp string, args []string) *host.Roots {
	roots := []host.Root{
		{Path: moduleRoot(p.dir), Access: host.Write},
		{Path: temp, Access: host.Write, Plain: true},
		{Path: os.DevNull, Access: host.Write},
		{Path: os.Getenv("GOCOVERDIR"), Access: host.Write},
		{Path: p.installed.GOROOT, Access: host.Read, Plain: true},
		{Path: p.installed.GOMODCACHE, Access: host.Read, Plain: true},
	}
	// Devices that tell nothing, and where package time looks for time zones.
	for _, public := range []string{
		"/dev/zero", "/dev/urandom", "/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/usr/lib/locale/TZ", "/etc/zoneinfo",
	} {
		roots = append(roots, host.Root{Path: public, Access: host.Read})
	}
	for _, path := range namedPaths(args, p.dir) {
		// Naming a key gives it away; naming its folder does not.
		roots = append(roots, host.Root{Path: path, Access: host.Write})
	}
	return host.NewRoots(roots...)
}

// namedPaths returns the paths among a program's arguments and its flags' values.
func namedPaths(args []string, dir string) []string {
	patterns := []string{"test.run", "test.skip", "test.bench", "test.fuzz", "test.list"}
	var paths []string
	flag := ""
	for _, arg := range args {
		value := arg
		if strings.HasPrefix(arg, "-") {
			var inline bool
			if flag, value, inline = strings.Cut(strings.TrimLeft(arg, "-"), "="); !inline {
				continue
			}
		}
		if value != "" && !slices.Contains(patterns, flag) {
			if !filepath.IsAbs(value) {
				value = filepath.Join(dir, value)
			}
			if value = filepath.Clean(value); value != filepath.Dir(value) {
				paths = append(paths, value)
			}
		}
		flag = ""
	}
	return paths
}

// takeFlag removes a test flag and its value from the arguments, and returns the value that the program would use.
func takeFlag(args []string, name string) (rest []string, value string) {
	for i := 0; i < len(args); i++ {
		flag, inline, hasValue := strings.Cut(args[i], "=")
		switch {
		case flag != "-"+name && flag != "--"+name:
			rest = append(rest, args[i])
		case hasValue:
			value = inline
		case i+1 < len(args):
			i++
			value = args[i]
		}
	}
	return rest, value
}
