// Package recognition finds a remembered control among a page's elements, by score, and says how sure it is.
package recognition

// Properties describe an element. Texts have their white space collapsed, and are cut short.
//
// A sketch has only those that cost a page next to nothing: no layout, and no look at other elements.
type Properties struct {
	// These are in a sketch.
	TestID  string   `json:"testId,omitempty"`
	Tag     string   `json:"tag,omitempty"`
	Role    string   `json:"role,omitempty"`
	Type    string   `json:"type,omitempty"`
	Text    string   `json:"text,omitempty"`
	ID      string   `json:"id,omitempty"`
	Field   string   `json:"field,omitempty"` // the name attribute
	Link    string   `json:"link,omitempty"`
	Hint    string   `json:"hint,omitempty"` // aria-label, alt, placeholder or title
	Classes []string `json:"classes,omitempty"`

	// Name is the accessible name.
	Name  string `json:"name,omitempty"`
	Label string `json:"label,omitempty"`
	// Neighbours is the text around it.
	Neighbours string `json:"neighbours,omitempty"`
	// Box is where it lies in its document.
	Box Box `json:"box,omitzero"`
	// Path has the tags from the document down to it, such as /html[1]/body[1]/a[2].
	Path string `json:"path,omitempty"`
	// Ancestors are the mappable elements and frames around it, the nearest first.
	Ancestors []Ancestor `json:"ancestors,omitempty"`
	// Custom are those that a user's proxy gives.
	Custom map[string]string `json:"custom,omitempty"`
}

// Box is a rectangle, in CSS pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Ancestor is a landmark, form, dialog, frame, row or the like. A row or an item is named by its text.
type Ancestor struct {
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
}
