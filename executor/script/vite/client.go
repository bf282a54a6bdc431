package vite

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/cached"
	"footlight/discovery/project"
	"footlight/discovery/stamp"
)

// question is the Question of server/modules.ts.
type question struct {
	ID       string `json:"id"`
	Importer string `json:"importer"`
	// Needed asks for the code even if no plug-in of the user's had a part in it.
	Needed bool `json:"needed"`
	source string
}

// answer has what the user's Vite says, and what that depended on.
type answer struct {
	ID       string
	External bool
	Code     *string
	Hooks    hooks
	Failure  *failure

	// Inputs are the files of this answer alone. Common and Variables are all that the process has read, since it may remember any of it.
	Inputs, Common, Variables []string
	Repeatable                bool
	Digest                    string
}

// failure is a plug-in's error. Its line counts from 1, and is 0 if it has none.
type failure struct {
	Message, File string
	Line, Column  int
}

func (f *failure) messages() []api.Message {
	message := api.Message{Text: f.Message}
	if f.File != "" {
		// esbuild counts columns in bytes of the line, and these are counted in characters already.
		message.Location = &api.Location{File: f.File, Line: max(f.Line, 1), Column: f.Column, LineText: strings.Repeat(" ", f.Column)}
	}
	return []api.Message{message}
}

// hooks has the filters of the user's plug-ins. Load is for their transforms too.
type hooks struct{ EarlyResolve, Resolve, Load filters }

type filters []struct{ Include, Exclude []*expression }

// take reports whether any hook may want an id.
func (f filters) take(id string) bool {
	matches := func(e *expression) bool {
		found, _ := e.compiled.MatchString(id) // it fails only on a timeout, and has none
		return found
	}
	for _, filter := range f {
		if !slices.ContainsFunc(filter.Exclude, matches) && (len(filter.Include) == 0 || slices.ContainsFunc(filter.Include, matches)) {
			return true
		}
	}
	return false
}

// expression is a regular expression of JavaScript's.
type expression struct {
	Source   string
	compiled *regexp2.Regexp
}

// client is one build's use of the user's Vite. It starts no process while the disk has the answers.
type client struct {
	ctx      context.Context
	servers  *Servers
	settings *project.Vite
	began    time.Time
	hooks    func() (hooks, error)
	// folder has the stored answers.
	folder       func() (string, error)
	digests      sync.Map
	unrepeatable atomic.Bool

	starting sync.Mutex
	server   *server

	mu     sync.Mutex
	inputs map[string]bool
	// virtual has the code that was given for each virtual module.
	virtual map[question]string
}

func newClient(ctx context.Context, servers *Servers, settings *project.Vite) *client {
	c := &client{ctx: ctx, servers: servers, settings: settings, began: time.Now(), inputs: map[string]bool{}, virtual: map[question]string{}}
	c.folder = sync.OnceValues(func() (string, error) { return cacheFolder(settings) })
	c.hooks = sync.OnceValues(c.describe)
	return c
}

func (c *client) close() {
	if c.server != nil {
		c.servers.letGo(c.server)
	}
}

func (c *client) common() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.inputs))
}

func (c *client) describe() (hooks, error) {
	described, err := c.ask("describe", question{})
	if err != nil {
		return hooks{}, err
	}
	if described.Failure != nil {
		return hooks{}, errors.New(described.Failure.Message)
	}
	for _, all := range []filters{described.Hooks.EarlyResolve, described.Hooks.Resolve, described.Hooks.Load} {
		for i, filter := range all {
			for _, e := range slices.Concat(filter.Include, filter.Exclude) {
				if e.compiled, err = regexp2.Compile(e.Source, regexp2.ECMAScript); err != nil {
					all[i].Include, all[i].Exclude = nil, nil // Vite applies it in any case
				}
			}
		}
	}
	return described.Hooks, nil
}

// ask returns a stored answer if all that it depended on is the same, and otherwise the process's.
func (c *client) ask(method string, q question) (*answer, error) {
	file, err := c.entry(method, q)
	if err != nil {
		return nil, err
	}
	a := new(answer)
	if stored, err := os.ReadFile(file); err != nil || json.Unmarshal(stored, a) != nil || a.Digest != c.digest(q, a) {
		if a, err = c.askProcess(method, q); err != nil {
			return nil, err
		}
		if a.Repeatable && a.Failure == nil && c.isSettled(q, a) {
			c.store(method, q, a)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, path := range a.Common {
		c.inputs[path] = true
	}
	return a, nil
}

// entry names the file of an answer. A module has one, so that the store does not grow with each edit.
func (c *client) entry(method string, q question) (string, error) {
	folder, err := c.folder()
	return filepath.Join(folder, fmt.Sprintf("%x.json", sha256.Sum256([]byte(method+toJSON(q))))), err
}

func (c *client) store(method string, q question, a *answer) {
	if file, err := c.entry(method, q); err == nil {
		a.Digest = c.digest(q, a)
		_ = os.WriteFile(file, []byte(toJSON(a)), 0o600) // an entry that is missing or torn only costs a call
	}
}

func (c *client) askProcess(method string, q question) (*answer, error) {
	server, err := c.hold()
	if err != nil {
		return nil, err
	}
	a := new(answer)
	if err := server.call(c.ctx, discard, method, q, a); err != nil {
		return nil, err
	}
	server.read.AddRead(server.started, a.Common...)
	if a.Failure != nil && method == "describe" {
		server.read.Doubt()
	}
	if !a.Repeatable {
		c.unrepeatable.Store(true)
	}
	return a, nil
}

// isSettled reports whether nothing that the process has answered from was written since it or the build began.
func (c *client) isSettled(q question, a *answer) bool {
	inBuild, inProcess := stamp.New(), stamp.New()
	inBuild.AddRead(c.began, slices.Concat(a.Inputs, a.Common)...)
	inProcess.AddRead(c.server.started, a.Common...)
	return inBuild.Fresh() && inProcess.Fresh() && c.isUnchanged(q)
}

// isUnchanged reports whether a module's file still has the source that the build read.
func (c *client) isUnchanged(q question) bool {
	path, _ := splitQuery(q.ID)
	now, _ := os.ReadFile(path) // a virtual module has none
	return q.source == "" || string(now) == q.source
}

func (c *client) hold() (*server, error) {
	c.starting.Lock()
	defer c.starting.Unlock()
	var err error
	if c.server == nil {
		c.server, err = c.servers.hold(c.settings)
	}
	return c.server, err
}

// digest is one sum of all that an answer depended on, so that no variable's value can be tried against it alone.
func (c *client) digest(q question, a *answer) string {
	h := sha256.New()
	fmt.Fprintf(h, "%d %s", len(q.source), q.source)
	for _, path := range slices.Concat(a.Common, a.Inputs) {
		sum, ok := c.digests.Load(path)
		if !ok {
			sum, _ = c.digests.LoadOrStore(path, sync.OnceValue(func() []byte { return stamp.Digest(path) }))
		}
		h.Write(sum.(func() []byte)())
	}
	for _, name := range a.Variables {
		value, set := os.LookupEnv(name)
		fmt.Fprintf(h, "%t %q\n", set, value)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// cacheFolder makes the folder for these settings, this Node and this server.
func cacheFolder(settings *project.Vite) (string, error) {
	node, err := findNode()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(node)
	if err != nil {
		return "", fmt.Errorf("looking at Node: %w", err)
	}
	folder, err := cached.Path("vite", toJSON(settings), node, info.Size(), info.ModTime().UnixNano(), serverProgram().Version())
	if err != nil {
		return "", fmt.Errorf("finding a place for what Vite makes: %w", err)
	}
	return folder, os.MkdirAll(folder, 0o700)
}
