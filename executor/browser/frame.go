package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// ErrGone is the error of a call into a document that has been replaced or removed.
var ErrGone = errors.New("the document has gone")

// registry is what testpage/src/handles.ts leaves in a document.
const registry = `globalThis[Symbol.for("footlight.handles")]`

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
	tree    *frameTree
	id      cdp.FrameID
	session session
	world   runtime.ExecutionContextID
	// unique names the same world, and unlike its number is not used again by another process.
	unique string
	life   context.Context
	end    context.CancelFunc

	installed sync.Map
	isolated  atomic.Int64
	owner     atomic.Int64

	// The tree's lock guards these.
	parent    *Frame
	url       string
	departure departure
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
	_, err := f.evaluate(ctx, runtime.EvaluateParams{Expression: once, UniqueContextID: f.unique})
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
	value, err := f.evaluate(ctx, runtime.EvaluateParams{Expression: expression, UniqueContextID: f.unique, AllowUnsafeEvalBlockedByCSP: new(true)})
	if err != nil {
		return err
	}
	if result == nil || len(value.Value) == 0 {
		return nil
	}
	var text string
	if err := decode(value.Value, &text); err != nil {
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
	owner, err := callIn(ctx, parent, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return Element{}, err
	}
	element, err := parent.elementOf(ctx, owner.BackendNodeID)
	f.owner.Store(int64(element.Handle))
	return element, err
}

func (f *Frame) elementOf(ctx context.Context, id cdp.BackendNodeID) (Element, error) {
	node, err := callIn(ctx, f, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: f.world})
	if err != nil {
		return Element{}, err
	}
	defer f.release(node.Object)
	named, err := callIn(ctx, f, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: node.Object.ObjectID, FunctionDeclaration: "function () { return " + registry + ".handleOf(this) }",
	})
	if err = errors.Join(err, thrown(named.ExceptionDetails)); err != nil {
		return Element{}, err
	}
	element := Element{Frame: f}
	err = decode(named.Result.Value, &element.Handle)
	return element, err
}

// AwaitPaint returns when the browser next draws the document, even if the page has replaced its timers.
// The browser does not draw another origin's frame while it is out of sight.
func (f *Frame) AwaitPaint(ctx context.Context) error {
	return f.awaitIsolated(ctx, "new Promise(requestAnimationFrame)")
}

// awaitIsolated waits for a promise in a world that shares the document with the page, but not its globals.
func (f *Frame) awaitIsolated(ctx context.Context, promise string) error {
	if f.isolated.Load() == 0 {
		created, err := callIn(ctx, f, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: "footlight"})
		if err != nil {
			return err
		}
		f.isolated.Store(int64(created.ExecutionContextID))
	}
	// A document that may run no scripts calls nothing back.
	promise = `matchMedia("(scripting: none)").matches || ` + promise
	_, err := f.evaluate(ctx, runtime.EvaluateParams{Expression: promise, ContextID: runtime.ExecutionContextID(f.isolated.Load())})
	return err
}

func (f *Frame) evaluate(ctx context.Context, params runtime.EvaluateParams) (*runtime.RemoteObject, error) {
	params.AwaitPromise = new(true)
	result, err := callIn(ctx, f, runtime.Evaluate, params)
	if err != nil {
		return nil, err
	}
	return result.Result, thrown(result.ExceptionDetails)
}

func (f *Frame) release(object *runtime.RemoteObject) {
	f.session.drop(runtime.CommandReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
}

// callIn sends a command about a document. It ends with the document, whose process may never answer.
func callIn[P, R any](ctx context.Context, f *Frame, command cdp.Command[P, R], params P) (R, error) {
	if f.Gone() {
		return *new(R), ErrGone
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(f.life, func() { cancel(ErrGone) })()
	result, err := call(ctx, f.session, command, params)
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok && (f.Gone() || meansGone(refusal.Message)) {
		err = ErrGone
	}
	return result, err
}

// meansGone recognises the refusals that may come ahead of the event that tells of a document's end.
func meansGone(message string) bool {
	phrases := []string{"context", "navigated or closed", "session with given id", "frame with the given id", "no frame", "target crashed"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
}

func thrown(details *runtime.ExceptionDetails) error {
	switch {
	case details == nil:
		return nil
	case details.Exception != nil && details.Exception.Description != "":
		return errors.New(details.Exception.Description)
	default:
		return errors.New(details.Text)
	}
}

// literal returns text as a JavaScript string.
func literal(text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}
