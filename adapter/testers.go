package adapter

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"time"

	"footlight/discovery/bounded"
	"footlight/executor/tester"
)

const methodTesters = "footlight/testers"

// typesDelay lets a burst of saves end, since describing a changed tester starts it.
const typesDelay = 300 * time.Millisecond

var importsModule = regexp.MustCompile(`\b(?:from|import|require)[\s(]*["']footlight["']`)

type testersResult struct {
	Markdown string `json:"markdown"`
}

// moduleTypes is what the server knows to keep each package's footlight.d.ts current.
type moduleTypes struct {
	due signal
	// importers says of each test file that has been read, by its path, whether it imports the module.
	importers sync.Map
	// lastFault keeps a broken tester from filling the log.
	lastFault string
}

func (s *server) testerService() (*tester.Service, bool) {
	service, ok := s.Executor.Service(tester.Kind).(*tester.Service)
	return service, ok
}

func (s *server) testers(ctx context.Context, _ none) (any, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	testers, note := tester.BuiltIn(), "Other testers are listed once the folder is trusted."
	if service, ok := s.testerService(); ok && s.workspace.Trusted() {
		var err error
		note = ""
		if testers, err = service.Describe(ctx, tester.Registered(s.workspace.Tree())); err != nil {
			note = err.Error()
		}
	}
	return extension{testersResult{validText(tester.Markdown(testers, note))}}, ctx.Err()
}

func (t *moduleTypes) saved(paths []string) {
	for _, path := range paths {
		t.importers.Delete(path)
	}
	t.due.raise()
}

func (t *moduleTypes) imports(path string) bool {
	known, ok := t.importers.Load(path)
	if !ok {
		text, _ := bounded.ReadFile(path) // the file's run reports why it cannot be read
		known = importsModule.Match(text)
		t.importers.Store(path, known)
	}
	return known.(bool)
}

// keepTypes writes the types of the trusted packages that have a use for them.
func (s *server) keepTypes(ctx context.Context) {
	service, ok := s.testerService()
	s.types.due.serve(ctx, typesDelay, func() {
		if !ok || !s.workspace.Trusted() {
			return
		}
		for _, p := range tester.Packages(s.workspace.Tree()) {
			if len(p.Testers) == 0 && !slices.ContainsFunc(p.Files, s.types.imports) {
				continue
			}
			_, err := service.WriteTypes(ctx, p)
			if err != nil && ctx.Err() == nil && err.Error() != s.types.lastFault {
				s.types.lastFault = err.Error()
				s.log(err.Error())
			}
		}
	})
}
