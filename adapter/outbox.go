package adapter

import (
	"context"
	"fmt"
	"sync"

	"footlight/discovery/tree"
	"footlight/results"
)

// notifier is the sending half of a connection.
type notifier interface {
	Notify(ctx context.Context, method string, params any) error
}

// outbox sends the server's notifications, so that a slow editor never holds up the tree or a run.
// It has no timer: what is put in goes out at once if the writer is idle, and otherwise joins the next batch.
type outbox struct {
	conn notifier
	wire func() results.Wire
	wake signal
	// stopped is closed when nothing more will be sent.
	stopped chan struct{}

	mu      sync.Mutex
	pending batch
}

// batch is what has gathered while the writer was busy.
type batch struct {
	holds   []<-chan struct{}
	steps   []step
	changes []tree.Change
	others  []message
	sent    []chan struct{}
}

// step is some events of a run, or else the nodes whose results so far are outdated. Their order matters.
type step struct {
	run      string
	events   []results.Event
	outdated []tree.ID
}

type message struct {
	method string
	params any
}

type treeParams struct {
	Upsert []results.WireNode `json:"upsert"`
	Remove []tree.ID          `json:"remove"`
}

type eventsParams struct {
	Run    string `json:"run"`
	Events []any  `json:"events"`
}

func newOutbox(conn notifier, wire func() results.Wire) *outbox {
	return &outbox{conn: conn, wire: wire, wake: newSignal(), stopped: make(chan struct{})}
}

func (o *outbox) notify(method string, params any) {
	o.add(func(b *batch) { b.others = append(b.others, message{method, params}) })
}

func (o *outbox) event(run string, event results.Event) {
	o.add(func(b *batch) {
		if n := len(b.steps); n == 0 || b.steps[n-1].run != run || b.steps[n-1].outdated != nil {
			b.steps = append(b.steps, step{run: run})
		}
		last := &b.steps[len(b.steps)-1]
		last.events = append(last.events, event)
	})
}

func (o *outbox) outdated(ids []tree.ID) {
	o.add(func(b *batch) { b.steps = append(b.steps, step{outdated: ids}) })
}

func (o *outbox) treeChanged(change tree.Change) {
	o.add(func(b *batch) {
		// Editors apply a message's removals first, so one that follows an upsert needs a new message.
		if len(b.changes) == 0 || len(change.Remove) > 0 && len(b.changes[len(b.changes)-1].Upsert) > 0 {
			b.changes = append(b.changes, tree.Change{Remove: []tree.ID{}})
		}
		last := &b.changes[len(b.changes)-1]
		last.Remove = append(last.Remove, change.Remove...)
		last.Upsert = append(last.Upsert, change.Upsert...)
	})
}

// holdUntil keeps back all that is put in from now on, until the channel is closed.
func (o *outbox) holdUntil(release <-chan struct{}) {
	o.add(func(b *batch) { b.holds = append(b.holds, release) })
}

// flush waits until all that was put in has been sent, or never will be.
func (o *outbox) flush() {
	sent := make(chan struct{})
	o.add(func(b *batch) { b.sent = append(b.sent, sent) })
	select {
	case <-sent:
	case <-o.stopped:
	}
}

func (o *outbox) add(put func(*batch)) {
	o.mu.Lock()
	put(&o.pending)
	o.mu.Unlock()
	o.wake.raise()
}

// deliver is the writer. It runs until ctx ends.
func (o *outbox) deliver(ctx context.Context, failed func(error)) {
	// Not deferred: a write to an editor that has stopped reading may never return.
	context.AfterFunc(ctx, func() { close(o.stopped) })
	for o.await(o.wake) {
		o.mu.Lock()
		next := o.pending
		o.pending = batch{}
		o.mu.Unlock()

		for _, release := range next.holds {
			o.await(release)
		}
		for _, m := range o.messages(next) {
			if err := o.conn.Notify(ctx, m.method, m.params); err != nil {
				failed(fmt.Errorf("sending %s to the editor: %w", m.method, err))
				return
			}
		}
		for _, sent := range next.sent {
			close(sent)
		}
	}
}

func (o *outbox) await(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	case <-o.stopped:
		return false
	}
}

// messages puts the tree's changes after the runs' events. Both name nodes, and the tree has the last word.
func (o *outbox) messages(b batch) []message {
	var messages []message
	for _, step := range b.steps {
		if step.outdated != nil {
			messages = append(messages, message{methodOutdated, extension{outdatedParams{step.outdated}}})
			continue
		}
		wire, params := o.wire(), eventsParams{Run: step.run}
		for _, event := range step.events {
			params.Events = append(params.Events, wire.Event(event))
		}
		messages = append(messages, message{methodEvents, extension{params}})
	}
	for _, change := range b.changes {
		params := treeParams{Upsert: wireNodes(o.wire(), change.Upsert), Remove: change.Remove}
		messages = append(messages, message{methodTree, extension{params}})
	}
	return append(messages, b.others...)
}

func wireNodes(wire results.Wire, nodes []tree.Node) []results.WireNode {
	converted := make([]results.WireNode, len(nodes))
	for i, node := range nodes {
		converted[i] = wire.Node(node)
	}
	return converted
}
