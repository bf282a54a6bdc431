package foreign

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"footlight/discovery/cached"
	"footlight/discovery/stamp"
)

// An entry is a stored answer. It holds while all that its trace names has the same digest.
// There is one digest for everything, so no variable's value can be tried against it alone.
type entry struct {
	Answer *answer
	Digest string
}

// cachedEvaluation evaluates a config, unless an earlier answer holds, and stamps what it used.
// Loading a bundler can take Node longer than a whole run takes Footlight.
func cachedEvaluation(ctx context.Context, config string, stamps *stamp.Set) (*answer, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, fmt.Errorf("it is a program, so install Node, or describe the project in footlight.json: %w", err)
	}
	file, cacheErr := cacheFile(node, config)
	var stored entry
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &stored) == nil && stored.Answer != nil {
		stamps.Add(stored.Answer.Trace.watched()...)
		if stored.Answer.Trace.digest() == stored.Digest {
			return stored.Answer, nil
		}
	}

	start := time.Now()
	a, err := evaluate(ctx, node, config)
	if err != nil {
		return nil, err
	}
	a.Trace.addResolution(config)
	stamps.AddRead(start, a.Trace.watched()...)
	if a.Trace.Repeatable && cacheErr == nil {
		stored = entry{Answer: a, Digest: a.Trace.digest()}
		if stamps.Fresh() {
			_ = os.WriteFile(file, []byte(toJSON(stored)), 0o600) // an entry that is missing or torn only costs an evaluation
		}
	}
	return a, nil
}

// cacheFile names the entry for this config, this Node and this evaluator.
func cacheFile(node, config string) (string, error) {
	info, err := os.Stat(node)
	if err != nil {
		return "", err
	}
	return cached.Path("configs", toJSON(newRequest(config)), node, info.Size(), info.ModTime().UnixNano(), evaluatorProgram().Version())
}

// addResolution adds what Node consults, unseen, to find modules: manifests, and the installed packages.
func (t *trace) addResolution(config string) {
	seen := map[string]bool{}
	for _, file := range append(slices.Clone(t.Read), config) {
		for dir := filepath.Dir(file); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			manifest := filepath.Join(dir, "package.json")
			if _, err := os.Stat(manifest); err == nil || !installed(dir) {
				t.Read = append(t.Read, manifest)
			}
			if !installed(dir) {
				t.Read = append(t.Read, filepath.Join(dir, "node_modules"))
			} else if strings.HasPrefix(filepath.Base(dir), "@") {
				t.Read = append(t.Read, dir)
			}
		}
	}
	t.Read = append(t.Read, config)
	slices.Sort(t.Read)
	t.Read = slices.Compact(t.Read)
	t.Probed = slices.DeleteFunc(t.Probed, func(path string) bool {
		_, read := slices.BinarySearch(t.Read, path)
		return read
	})
	t.Variables = append(t.Variables, "NODE_OPTIONS", "NODE_PATH")
}

// watched are the paths to check before each run. A manifest stands for its installed package.
func (t *trace) watched() []string {
	var paths []string
	for _, path := range t.Read {
		if name := filepath.Base(path); !installed(path) || name == "package.json" || name == "node_modules" {
			paths = append(paths, path)
		}
	}
	for _, path := range t.Probed {
		if !installed(path) && stamp.Kind(path) != "folder" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *trace) digest() string {
	sums := make([][]byte, len(t.Read))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range t.Read {
		group.Go(func() error {
			sums[i] = stamp.Digest(path)
			return nil
		})
	}
	_ = group.Wait()
	h := sha256.New()
	h.Write(slices.Concat(sums...))
	for _, path := range t.Probed {
		fmt.Fprintln(h, stamp.Kind(path))
	}
	for _, name := range t.Variables {
		value, set := os.LookupEnv(name)
		fmt.Fprintf(h, "%t %q\n", set, value)
	}
	fmt.Fprintf(h, "%q\n", variablesWith(t.Prefixes))
	return fmt.Sprintf("%x", h.Sum(nil))
}
