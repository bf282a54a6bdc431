package vite

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"footlight/discovery/project"
	"footlight/discovery/scratch"
	"footlight/discovery/script/embedded"
	"footlight/discovery/stamp"
	"footlight/executor/rpc"
)

//go:embed server/*.ts
var serverSource embed.FS

// Servers has one current process of the user's Vite for each project that needs one. A process
// that is replaced serves those who hold it until they let go. The zero value is ready.
type Servers struct {
	processes sync.WaitGroup

	mu      sync.Mutex
	current map[string]*server
}

type server struct {
	*rpc.Conn
	key, settings string
	holders       int
	started       time.Time
	// read has the files that it may remember.
	read *stamp.Set
	// setup has a token while the project is set up for a run.
	setup chan struct{}
}

func keyOf(settings *project.Vite) string {
	return toJSON([]string{settings.Config, settings.Root, settings.Project})
}

// hold returns a process that has read nothing which has changed since.
func (s *Servers) hold(settings *project.Vite) (*server, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(settings)
	if old := s.current[key]; old != nil && (old.Ended() != nil || old.settings != toJSON(settings) || !old.read.Fresh()) {
		s.retire(old)
	}
	if s.current[key] == nil {
		started, err := s.start(settings)
		if err != nil {
			return nil, err
		}
		if s.current == nil {
			s.current = map[string]*server{}
		}
		s.current[key] = started
	}
	s.current[key].holders++
	return s.current[key], nil
}

func (s *Servers) letGo(held *server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held.holders--; s.current[held.key] != held {
		s.retire(held)
	}
}

func (s *Servers) retire(old *server) {
	if s.current[old.key] == old {
		delete(s.current, old.key)
	}
	if old.holders == 0 {
		old.Dismiss()
	}
}

// Rest ends each process, once nobody holds it.
func (s *Servers) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range s.current {
		s.retire(old)
	}
}

// Close ends all processes, and waits for them.
func (s *Servers) Close() {
	s.Rest()
	s.processes.Wait()
}

func findNode() (string, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return "", fmt.Errorf("this project needs its own Vite, so install Node: %w", err)
	}
	return node, nil
}

func (s *Servers) start(settings *project.Vite) (*server, error) {
	node, err := findNode()
	if err != nil {
		return nil, err
	}
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	script := filepath.Join(folder.Path(), "vite.mjs")
	if err := serverProgram().Write(script, api.FormatESModule); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	dir := settings.Root
	if settings.Config != "" {
		dir = filepath.Dir(settings.Config)
	}
	started := &server{key: keyOf(settings), settings: toJSON(settings), started: time.Now(), read: stamp.New(), setup: make(chan struct{}, 1)}
	started.Conn = rpc.Start(rpc.Command{Title: "vite", Path: node, Args: []string{script}, Dir: dir}, discard, &s.processes)
	started.Notify("open", map[string]any{
		"config": settings.Config, "member": settings.Member, "root": settings.Root, "project": settings.Project, "mode": cmp.Or(settings.Mode, "test"),
	})
	s.processes.Go(func() {
		<-started.Lost()
		folder.Close()
	})
	return started, nil
}

func discard(string) {}

// call leaves a process to its holders if it is given up on, since it may be stuck.
func (s *server) call(ctx context.Context, log rpc.Log, method string, params, result any) error {
	// Each answer begins with a line break, in case a print has left a line open.
	printed := func(text string) {
		if strings.TrimSpace(text) != "" {
			log(text)
		}
	}
	err := s.Result(ctx, method, s.Begin(printed, method, params), result, func() error { return nil })
	if err != nil {
		s.read.Doubt()
	}
	return err
}

func serverProgram() embedded.Program { return embedded.Program{Source: serverSource, Dir: "server"} }

// outcome is what came of running the user's code in Node.
type outcome struct {
	Value   json.RawMessage
	Failure *failure
	Common  []string
}

func (s *server) run(ctx context.Context, log rpc.Log, method string, params any) (outcome, error) {
	var result outcome
	err := s.call(ctx, log, method, params, &result)
	s.read.AddRead(s.started, result.Common...)
	return result, err
}
