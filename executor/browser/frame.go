package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// ErrGone is the error of a call into a document that has been replaced or removed.
var ErrGone = errors.New("the document has gone")

// registry is what testpage/src/handles.ts leaves in a document.
const registry = `globalThis[Symbol.for("footlight.handles")]`

// isolatedWorld names the globals in which the page cannot interfere.
const isolatedWorld = "footlight"

// Script is a classic script that leaves its methods with offer(Name, {...}) of handles.ts.
type Script struct{ Name, Source string }

// Element is an element of a frame, by the number that handles.ts gave it.
type Element struct {
	Frame  *Frame
	Handle int
}

// Frame is one document in the tab or in one of its frames. A navigation ends it and brings another Frame,
// so a handle never comes to mean an element of a later document. It is safe for concurrent use.
type Frame struct {
	tree   *frameTree
	driver documentDriver
	// id names the frame, and unique this document of it.
	id, unique string
	life       context.Context
	end        context.CancelFunc

	installed sync.Map
	owner     atomic.Int64

	// The tree's lock guards these.
	parent    *Frame
	url       string
	departure departure
}

// documentDriver runs scripts in one document, and waits for any promise that they give.
type documentDriver interface {
	run(ctx context.Context, script string) error
	// evaluate is for an expression that gives a string or nothing, and may use eval.
	evaluate(ctx context.Context, expression string) (string, error)
	runIsolated(ctx context.Context, script string) error
	ownerOf(ctx context.Context, child *Frame) (Element, error)
	// setFiles takes the file input as an expression.
	setFiles(ctx context.Context, input string, paths []string) error
}

// Parent is nil for the top frame.
func (f *Frame) Parent() *Frame {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.tree.parentOf(f)
}

// URL is the document's present address, or its last.
func (f *Frame) URL() string {
	f.tree.mu.Lock()
	defer f.tree.mu.Unlock()
	return f.url
}

// Gone reports whether the document has been replaced or removed.
func (f *Frame) Gone() bool { return f.life.Err() != nil }

// Install runs the script, unless the document has it.
func (f *Frame) Install(ctx context.Context, script Script) error {
	if _, installed := f.installed.Load(script.Name); installed {
		return nil
	}
	once := fmt.Sprintf("if (!%s?.scripts.has(%s)) {\n%s\n}", registry, literal(script.Name), script.Source)
	err := f.driver.run(ctx, once)
	if err == nil {
		f.installed.Store(script.Name, true)
	}
	return err
}

// Call runs a script's method among the page's own scripts, and waits for its result, which may be nil.
// Up to its first await, the method may use eval whatever the page's content security policy.
func (f *Frame) Call(ctx context.Context, script Script, method string, params, result any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	expression := fmt.Sprintf("%s.call(%s, %s, %s)", registry, literal(script.Name), literal(method), literal(string(encoded)))
	if err := f.Install(ctx, script); err != nil {
		return err
	}
	text, err := f.driver.evaluate(ctx, expression)
	if err != nil || result == nil || text == "" {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

// Owner returns the frame's element in its parent, in which some script must be installed.
func (f *Frame) Owner(ctx context.Context) (Element, error) {
	parent := f.Parent()
	switch {
	case f.Gone():
		return Element{}, ErrGone
	case parent == nil:
		return Element{}, errors.New("the top frame has no element")
	case f.owner.Load() != 0:
		return Element{parent, int(f.owner.Load())}, nil
	}
	element, err := parent.driver.ownerOf(ctx, f)
	f.owner.Store(int64(element.Handle))
	return element, err
}

// AwaitPaint returns when the browser next draws the document, even if the page has replaced its timers.
// The browser does not draw another origin's frame while it is out of sight.
func (f *Frame) AwaitPaint(ctx context.Context) error {
	return f.awaitIsolated(ctx, "new Promise(requestAnimationFrame)")
}

// awaitIsolated waits for a promise in a world that shares the document with the page, but not its globals.
func (f *Frame) awaitIsolated(ctx context.Context, promise string) error {
	// A document that may run no scripts calls nothing back.
	return f.driver.runIsolated(ctx, `matchMedia("(scripting: none)").matches || `+promise)
}

// whileAlive sends a command about the document. It ends with the document, whose process may never answer.
func (f *Frame) whileAlive(ctx context.Context, send func(context.Context) error) error {
	if f.Gone() {
		return ErrGone
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(f.life, func() { cancel(ErrGone) })()
	return send(ctx)
}

// literal returns text as a JavaScript string.
func literal(text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}
