package view

import (
	"slices"

	"footlight/executor/browser"
	"footlight/executor/objectmap/recognition"
)

// A Still is a document as it was at one moment. testpage/src/recorder/still.ts takes it.
type Still struct {
	Sheet packedSheet
	// Described has elements by their handles: all of a small document, and of a large one those with the Tags.
	Described map[int]recognition.Properties
	Tags      []string
}

// A FrameStill is a still with the place of its document.
type FrameStill struct {
	Still
	// Owner is zero for the top frame.
	Owner browser.Element
}

// Assemble returns the survey of the stills that are connected with a frame's. It asks nothing of the page.
func Assemble(stills map[*browser.Frame]FrameStill, frame *browser.Frame) *Survey {
	for stills[frame].Owner.Frame != nil {
		frame = stills[frame].Owner.Frame
	}
	whole := assemble(stills, frame, nil)
	return newSurvey(whole.sketches, whole.places, func(elements []browser.Element) ([]recognition.Properties, error) {
		described := make([]recognition.Properties, len(elements))
		for i, element := range elements {
			described[i] = whole.sketches[indexOf(whole.places, element)]
		}
		return described, nil
	})
}

// assemble returns a sheet whose sketches have all that is known of their elements.
func assemble(stills map[*browser.Frame]FrameStill, frame *browser.Frame, outer []recognition.Ancestor) sheet {
	still := stills[frame]
	own, err := still.Sheet.unpack(frame)
	if err != nil {
		return sheet{}
	}
	for i, at := range own.places {
		if described, ok := still.Described[at.element.Handle]; ok {
			described.Ancestors = slices.Concat(described.Ancestors, outer)
			own.sketches[i] = described
		}
	}
	for inner, other := range stills {
		if other.Owner.Frame == frame {
			own.insert(assemble(stills, inner, slices.Concat(around(still.Described[other.Owner.Handle]), outer)), other.Owner)
		}
	}
	return own
}
