package view

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"footlight/executor/browser"
)

// An edition is the last sheet that a frame sent. Each survey reads the whole page anew, but the agent sends only
// the lines that the edition lacks: see testpage/src/agent/patch.ts.
type edition struct {
	name  string
	sheet packedSheet
}

// A piece is some lines of the old text, and then some new ones.
type piece struct {
	From, Count int
	Added       string
}

func (v *View) sketchFrame(ctx context.Context, frame *browser.Frame) (sheet, error) {
	v.mu.Lock()
	old := v.editions[frame]
	v.mu.Unlock()
	var patch struct {
		Edition         string
		Kinds, Elements []piece
	}
	if err := v.call(ctx, frame, "survey", old.name, &patch); err != nil {
		return sheet{}, err
	}
	kinds, badKinds := patched(old.sheet.Kinds, patch.Kinds)
	elements, badElements := patched(old.sheet.Elements, patch.Elements)
	if err := errors.Join(badKinds, badElements); err != nil {
		return sheet{}, err
	}
	now := edition{patch.Edition, packedSheet{Kinds: kinds, Elements: elements}}
	v.mu.Lock()
	maps.DeleteFunc(v.editions, func(f *browser.Frame, _ edition) bool { return f.Gone() })
	v.editions[frame] = now
	v.mu.Unlock()
	return now.sheet.unpack(frame)
}

func patched(old string, pieces []piece) (string, error) {
	lines := slices.Collect(strings.Lines(old))
	var now strings.Builder
	now.Grow(len(old))
	for _, p := range pieces {
		if p.From < 0 || p.Count < 0 || p.Count > len(lines)-p.From {
			return "", errors.New("the page referred to sketches that it had not sent")
		}
		for _, line := range lines[p.From:][:p.Count] {
			now.WriteString(line)
		}
		now.WriteString(p.Added)
	}
	return now.String(), nil
}
