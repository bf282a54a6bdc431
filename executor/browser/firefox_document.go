package browser

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// firefoxDocument is a document's own realm.
type firefoxDocument struct {
	*Frame
	conn *bidiConn
}

// remoteValue is what a script gave.
type remoteValue struct {
	Type, SharedID string
	Value          json.RawMessage
}

func evaluation(expression string, target object) object {
	return object{"expression": expression, "target": target, "awaitPromise": true, "serializationOptions": object{"maxObjectDepth": 0}}
}

func (f firefoxDocument) realm() object { return object{"realm": f.unique} }

func (f firefoxDocument) run(ctx context.Context, script string) error {
	_, err := f.script(ctx, "script.evaluate", evaluation(script, f.realm()))
	return err
}

func (f firefoxDocument) evaluate(ctx context.Context, expression string) (text string, err error) {
	value, err := f.script(ctx, "script.evaluate", evaluation(expression, f.realm()))
	if err == nil && value.Type == "string" {
		err = json.Unmarshal(value.Value, &text)
	}
	return text, err
}

func (f firefoxDocument) isolated(ctx context.Context, script string) (remoteValue, error) {
	return f.script(ctx, "script.evaluate", evaluation(script, object{"context": f.id, "sandbox": isolatedWorld}))
}

func (f firefoxDocument) runIsolated(ctx context.Context, script string) error {
	_, err := f.isolated(ctx, script)
	return err
}

func (f firefoxDocument) ownerOf(ctx context.Context, child *Frame) (Element, error) {
	var found struct{ Nodes []remoteValue }
	locator := object{"type": "context", "value": object{"context": child.id}}
	if err := f.call(ctx, "browsingContext.locateNodes", object{"context": f.id, "locator": locator}, &found); err != nil {
		return Element{}, err
	}
	if len(found.Nodes) == 0 {
		return Element{}, ErrGone
	}
	return f.elementOf(ctx, found.Nodes[0].SharedID)
}

func (f firefoxDocument) elementOf(ctx context.Context, sharedID string) (Element, error) {
	handle, err := f.script(ctx, "script.callFunction", object{
		"functionDeclaration": "(element) => " + registry + ".handleOf(element)", "arguments": []object{{"sharedId": sharedID}},
		"target": f.realm(), "awaitPromise": false,
	})
	element := Element{Frame: f.Frame}
	if err == nil {
		err = json.Unmarshal(handle.Value, &element.Handle)
	}
	return element, err
}

func (f firefoxDocument) setFiles(ctx context.Context, input string, paths []string) error {
	node, err := f.script(ctx, "script.evaluate", evaluation(input, f.realm()))
	if err != nil {
		return err
	}
	return f.call(ctx, "input.setFiles", object{"context": f.id, "element": object{"sharedId": node.SharedID}, "files": paths}, nil)
}

func (f firefoxDocument) script(ctx context.Context, method string, params object) (remoteValue, error) {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	err := f.call(ctx, method, params, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result, err
}

// call sends a command about the document. A refusal may come ahead of the event that tells of its end.
func (f firefoxDocument) call(ctx context.Context, method string, params object, result any) error {
	err := f.whileAlive(ctx, func(ctx context.Context) error { return f.conn.call(ctx, method, params, result) })
	if errors.As(err, new(bidiError)) && f.Gone() || lostItsDocument(err) {
		return ErrGone
	}
	return err
}

func lostItsDocument(err error) bool {
	refusal, ok := errors.AsType[bidiError](err)
	phrases := []string{"no such frame", "destroyed before query", "DiscardedBrowsingContext", "no longer exist", "InactiveActor"}
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(refusal.Error(), phrase) })
}
