package view

import (
	"context"
	"errors"
	"time"

	"footlight/executor/browser"
)

// unmarkLimit keeps a page that hangs from holding up whoever tidies it.
const unmarkLimit = time.Second

// A Label is the text of an element's outline.
type Label struct {
	Element browser.Element
	Text    string
}

// Mark outlines elements until unmark is called, which is never nil and still works after the context has ended.
func (v *View) Mark(ctx context.Context, labels []Label) (unmark func(), err error) {
	elements := make([]browser.Element, len(labels))
	for i, label := range labels {
		elements[i] = label.Element
	}
	type mark struct {
		Handle int    `json:"handle"`
		Text   string `json:"text"`
	}
	batches := byFrame(elements)
	unmark = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unmarkLimit)
		defer cancel()
		for _, b := range batches {
			_ = v.call(ctx, b.frame, "mark", []mark{}, nil) // a document that has gone has no marks
		}
	}
	return unmark, inParallel(ctx, batches, func(ctx context.Context, _ int, b *batch) error {
		var marks []mark
		for i, handle := range b.handles {
			marks = append(marks, mark{handle, labels[b.places[i]].Text})
		}
		if err := v.call(ctx, b.frame, "mark", marks, nil); !errors.Is(err, browser.ErrGone) {
			return err
		}
		return nil
	})
}
