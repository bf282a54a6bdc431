package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"
)

// Drag is a drag and drop of HTML's kind, which the page has begun. While it lasts, the page gets no mouse events.
type Drag struct {
	tab     *chromiumTab
	data    *input.DragData
	entered bool
}

func (t *chromiumTab) CatchDrag(ctx context.Context, move func() (began bool, err error)) (*Drag, error) {
	t.tree.update(func() { t.intercepted.drag = nil })
	if _, err := call(ctx, t.page, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}); err != nil {
		return nil, err
	}
	defer func() { // it fails only for a tab that has gone
		_ = t.page.post(t.life, input.CommandSetInterceptDrags, input.SetInterceptDragsParams{})
	}()
	if began, err := move(); err != nil || !began {
		return nil, err
	}
	drag := &Drag{tab: t}
	if err := t.await(ctx, func() bool { drag.data = t.intercepted.drag; return drag.data != nil }); err != nil {
		return nil, err
	}
	return drag, nil
}

// Over moves the drag to the pointer's place.
func (d *Drag) Over(ctx context.Context, p Pointer) error {
	if !d.entered {
		d.entered = true
		if err := d.send(ctx, input.DispatchDragEventTypeDragEnter, p); err != nil {
			return err
		}
	}
	return d.send(ctx, input.DispatchDragEventTypeDragOver, p)
}

// Drop ends the drag at the pointer's place.
func (d *Drag) Drop(ctx context.Context, p Pointer) error {
	return d.send(ctx, input.DispatchDragEventTypeDrop, p)
}

// Cancel ends the drag with no drop.
func (d *Drag) Cancel(ctx context.Context, p Pointer) error {
	return d.send(ctx, input.DispatchDragEventTypeDragCancel, p)
}

func (d *Drag) send(ctx context.Context, kind input.DispatchDragEventType, p Pointer) error {
	_, err := call(ctx, d.tab.page, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: p.X, Y: p.Y, Data: d.data, Modifiers: int64(p.Modifiers)})
	return err
}
