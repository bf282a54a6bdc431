package recorder

import "slices"

// An arrival is a move in the tab's history, within a document or to another.
type arrival struct {
	// How is push, replace, reload or traverse. Entry is the browser's key for the place in the history.
	How, Entry, URL string
	// Referred is set if another document led here.
	Referred bool
}

// history tells the moves that the user made with the browser's own controls from those that the page made.
type history struct {
	entries []string
	at      int
	// leaving is set when the page has asked for the next move.
	leaving bool
}

// arrive returns the page's method that repeats the move, or "" if the steps so far do.
func (h *history) arrive(a arrival) (method string) {
	byPage, from := h.leaving || h.entries == nil, h.at
	h.leaving = false
	switch known := slices.Index(h.entries, a.Entry); {
	case known >= 0:
		h.at = known
	case a.How == "push" && h.entries != nil:
		h.entries, h.at = append(h.entries[:from+1], a.Entry), from+1
	default:
		h.entries = append(h.entries[:from], a.Entry)
	}
	switch {
	case byPage:
		return ""
	case a.How == "reload":
		return "reload"
	case a.How == "traverse" && h.at == from-1:
		return "back"
	case a.How != "traverse" && a.Referred:
		return ""
	}
	return "goto"
}
