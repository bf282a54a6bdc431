package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// chromiumDocument is a document's main world, whose number another process may use too.
type chromiumDocument struct {
	*Frame
	session  session
	world    runtime.ExecutionContextID
	isolated atomic.Int64
}

// inChromium is for the frames of a chromiumTab.
func inChromium(f *Frame) *chromiumDocument {
	document, _ := f.driver.(*chromiumDocument)
	return document
}

func (f *chromiumDocument) run(ctx context.Context, script string) error {
	_, err := f.evaluateObject(ctx, runtime.EvaluateParams{Expression: script, UniqueContextID: f.unique})
	return err
}

func (f *chromiumDocument) evaluate(ctx context.Context, expression string) (text string, err error) {
	value, err := f.evaluateObject(ctx, runtime.EvaluateParams{Expression: expression, UniqueContextID: f.unique, AllowUnsafeEvalBlockedByCSP: new(true)})
	if err == nil && len(value.Value) > 0 {
		err = decode(value.Value, &text)
	}
	return text, err
}

func (f *chromiumDocument) runIsolated(ctx context.Context, script string) error {
	if f.isolated.Load() == 0 {
		created, err := callIn(ctx, f, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(f.id), WorldName: isolatedWorld})
		if err != nil {
			return err
		}
		f.isolated.Store(int64(created.ExecutionContextID))
	}
	_, err := f.evaluateObject(ctx, runtime.EvaluateParams{Expression: script, ContextID: runtime.ExecutionContextID(f.isolated.Load())})
	return err
}

func (f *chromiumDocument) ownerOf(ctx context.Context, child *Frame) (Element, error) {
	owner, err := callIn(ctx, f, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(child.id)})
	if err != nil {
		return Element{}, err
	}
	return f.elementOf(ctx, owner.BackendNodeID)
}

func (f *chromiumDocument) setFiles(ctx context.Context, input string, paths []string) error {
	object, err := f.evaluateObject(ctx, runtime.EvaluateParams{Expression: input, UniqueContextID: f.unique})
	if err != nil {
		return err
	}
	defer f.release(object)
	_, err = callIn(ctx, f, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: object.ObjectID})
	return err
}

// callIn sends a command about a document.
func callIn[P, R any](ctx context.Context, f *chromiumDocument, command cdp.Command[P, R], params P) (result R, err error) {
	err = f.whileAlive(ctx, func(ctx context.Context) error { return f.session.Call(ctx, command.Method, params, &result) })
	if refusal, ok := errors.AsType[*cdproto.Error](err); ok && (f.Gone() || meansGone(refusal.Message)) {
		err = ErrGone
	}
	return result, err
}

func (f *chromiumDocument) elementOf(ctx context.Context, id cdp.BackendNodeID) (Element, error) {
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
	element := Element{Frame: f.Frame}
	err = decode(named.Result.Value, &element.Handle)
	return element, err
}

func (f *chromiumDocument) evaluateObject(ctx context.Context, params runtime.EvaluateParams) (*runtime.RemoteObject, error) {
	params.AwaitPromise = new(true)
	result, err := callIn(ctx, f, runtime.Evaluate, params)
	if err != nil {
		return nil, err
	}
	return result.Result, thrown(result.ExceptionDetails)
}

func (f *chromiumDocument) release(object *runtime.RemoteObject) {
	f.session.drop(runtime.CommandReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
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
