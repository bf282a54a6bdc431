package adapter

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"footlight/discovery/tree"
	"footlight/results"
)

// slowEditor takes a notification only when the test asks for one.
type slowEditor chan string

func (e slowEditor) Notify(_ context.Context, _ string, params any) error {
	text, err := codec{}.Marshal(params)
	e <- string(text)
	return err
}

// readAll returns what the outbox sends until it has nothing more that it may send.
func (e slowEditor) readAll() (texts []string) {
	for {
		synctest.Wait()
		select {
		case text := <-e:
			texts = append(texts, text)
		default:
			return texts
		}
	}
}

func testOutbox(t *testing.T, test func(out *outbox, expect func(...string))) {
	synctest.Test(t, func(t *testing.T) {
		editor := make(slowEditor)
		out := newOutbox(editor, func() results.Wire { return results.Wire{} })
		go out.deliver(t.Context(), func(err error) { t.Error(err) })
		test(out, func(want ...string) {
			t.Helper()
			if diff := cmp.Diff(want, editor.readAll()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	})
}

func TestOutboxBatchesOnlyWhileBusy(t *testing.T) {
	testOutbox(t, func(out *outbox, expect func(...string)) {
		for _, id := range []tree.ID{"a", "b", "c"} {
			out.event("r", results.Event{Kind: results.StartedEvent, ID: id})
			synctest.Wait()
		}
		expect(
			`{"run":"r","events":[{"event":"started","id":"a"}]}`,
			`{"run":"r","events":[{"event":"started","id":"b"},{"event":"started","id":"c"}]}`,
		)
	})
}

func TestOutboxKeepsARemovalAfterItsUpsert(t *testing.T) {
	testOutbox(t, func(out *outbox, expect func(...string)) {
		release := make(chan struct{})
		out.holdUntil(release)
		synctest.Wait()
		out.treeChanged(tree.Change{Remove: []tree.ID{"a"}})
		out.treeChanged(tree.Change{Remove: []tree.ID{"b"}, Upsert: []tree.Node{{ID: "a"}}})
		out.treeChanged(tree.Change{Upsert: []tree.Node{{ID: "c"}}})
		out.treeChanged(tree.Change{Remove: []tree.ID{"c"}})
		expect()

		close(release)
		expect(
			`{"upsert":[{"id":"a","kind":"","name":""},{"id":"c","kind":"","name":""}],"remove":["a","b"]}`,
			`{"upsert":[],"remove":["c"]}`,
		)
	})
}
