package recognition

// An Object is a remembered control.
type Object struct {
	Properties
	// Apart names the properties that set it apart from its look-alikes. A match must still have them.
	// "row" stands for the text of its row.
	Apart []string `json:"apart,omitempty"`
	// Shared names the identifiers that other elements had too, and that therefore do not identify it.
	Shared []string `json:"shared,omitempty"`
	// Unlike has the captions of other elements that could pass for a rewording of its own.
	Unlike []string `json:"unlike,omitempty"`
	// Twin is its place among elements that differ in nothing else.
	Twin Twin `json:"twin,omitzero"`
	// Weights override those of the map.
	Weights Weights `json:"weights,omitempty"`
}

// A Twin is the Nth, from 1 and in document order, Of so many.
type Twin struct {
	Nth int `json:"nth"`
	Of  int `json:"of"`
}

// An Ending is the way in which a find ends.
type Ending int

// The zero Ending is the one that nothing acts on.
const (
	NotFound  Ending = iota // nothing is like enough
	Ambiguous               // several are about as likely
	Changed                 // one is likely, but what identifies it has changed
	Certain                 // one is the object
)

func (e Ending) String() string {
	return [...]string{"not found", "ambiguous", "changed", "certain"}[e]
}

// A Match is an element of a page.
type Match struct {
	Index      int // in Page.Sketches
	Properties Properties
	Score      float64 // from 0 to 1
}

// A Verdict is the answer to a find.
type Verdict struct {
	Ending Ending
	// Matches are the match, the rivals or the nearest misses, the best first.
	Matches []Match
	// Presence answers a check that the object exists, or is absent.
	Presence Presence
}

// Presence says whether an object is on a page. A weak match proves neither.
type Presence int

// An object is Present if an element agrees with all that identifies it, even if several do.
const (
	InDoubt Presence = iota
	Absent
	Present
)

// A Page is what an object is looked for in.
type Page struct {
	// Sketches are in document order.
	Sketches []Properties
	// Describe gives all the properties of some elements. One that is hidden or gone has an empty Tag.
	Describe func(indices []int) ([]Properties, error)
}
