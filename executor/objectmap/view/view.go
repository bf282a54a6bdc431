// Package view reads a tab's elements, through an agent in each of its frames. It describes, and never scores.
package view

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"footlight/executor/browser"
)

// A Proxy teaches the agent a user's own control.
type Proxy struct {
	Name string
	// Source is a JavaScript expression for an object with the functions matches, and optionally properties and data.
	Source string
}

// A View reads one tab. It is safe for concurrent use.
type View struct {
	tab     *browser.Tab
	scripts func(name string) string
	script  atomic.Pointer[browser.Script]

	mu       sync.Mutex
	editions map[*browser.Frame]edition
}

// New returns the view of a tab. scripts gives the bundles of package testpage.
func New(tab *browser.Tab, scripts func(name string) string) *View {
	v := &View{tab: tab, scripts: scripts, editions: map[*browser.Frame]edition{}}
	v.SetProxies(nil)
	return v
}

// SetProxies replaces the proxies. Where several match an element, the last one has it.
func (v *View) SetProxies(proxies []Proxy) {
	var list strings.Builder
	for _, proxy := range proxies {
		name, _ := json.Marshal(proxy.Name) // a string always encodes
		fmt.Fprintf(&list, "{...(%s\n), name: %s},", proxy.Source, name)
	}
	// Each set of proxies makes an agent of its own. They are part of its source, since a page may forbid eval.
	name := fmt.Sprintf("agent-%.6x", sha256.Sum256([]byte(list.String())))
	v.script.Store(&browser.Script{
		Name:   name,
		Source: fmt.Sprintf("((agentName, agentProxies) => {%s})(%q, [%s]);", v.scripts("agent"), name, &list),
	})
}

func (v *View) call(ctx context.Context, frame *browser.Frame, method string, params, result any) error {
	return frame.Call(ctx, *v.script.Load(), method, params, result)
}

// inParallel does some work for each item at once, and returns the first error.
func inParallel[T any](ctx context.Context, items []T, work func(ctx context.Context, i int, item T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i, item := range items {
		group.Go(func() error { return work(ctx, i, item) })
	}
	return group.Wait()
}

// A batch is those of some elements that are in one frame.
type batch struct {
	frame   *browser.Frame
	handles []int
	places  []int // among the elements
}

func byFrame(elements []browser.Element) []*batch {
	var batches []*batch
	of := map[*browser.Frame]*batch{}
	for place, element := range elements {
		b := of[element.Frame]
		if b == nil {
			b = &batch{frame: element.Frame}
			of[element.Frame], batches = b, append(batches, b)
		}
		b.handles, b.places = append(b.handles, element.Handle), append(b.places, place)
	}
	return batches
}
