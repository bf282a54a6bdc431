package browser

import (
	"cmp"
	"net/http"
	"strings"
	"time"
)

// bidiEvent has the fields of all the events that a session subscribes to.
type bidiEvent struct {
	Context, Parent, OriginalOpener, UserContext string
	Navigation, URL                              string
	Realm, Type, Sandbox, Channel                string

	Source        struct{ Context, Realm string }
	Data          struct{ Value string }
	Element       struct{ SharedID string }
	Request       struct{ Request, URL, Destination string }
	RedirectCount int
	Response      struct {
		Status   int
		MimeType string
	}
}

// receive runs on the connection's goroutine.
func (t *firefoxTab) receive(method string, e *bidiEvent) {
	var ended, crash bool
	t.tree.update(func() {
		_, own := t.tree.places[cmp.Or(e.Context, e.Source.Context)]
		switch module, name, _ := strings.Cut(method, "."); {
		case name == "contextCreated":
			t.addContext(e)
		case name == "realmDestroyed":
			t.tree.remove(func(f *Frame) bool { return f.unique == e.Realm })
		case !own:
		case name == "contextDestroyed":
			ended = e.Context == t.tree.top
			t.tree.remove(func(f *Frame) bool { return f.id == e.Context })
			delete(t.tree.places, e.Context)
			delete(t.loading, e.Context)
		case name == "realmCreated" && e.Type == "window" && e.Sandbox == "":
			t.document(e.Context, e.Realm)
		case name == "message" && e.Channel == departuresChannel:
			t.followDeparture(e.Source.Context, e.Data.Value)
		case name == "message":
			t.inbox.put(signal{kind: posted, text: e.Data.Value, frame: t.document(e.Source.Context, e.Source.Realm)})
		case t.isCrash(name, e):
			crash = true
		case name == "fileDialogOpened":
			t.chooser = e
		case module == "network":
			t.followRequest(name, e)
		case module == "browsingContext":
			t.followNavigation(name, e)
		}
	})
	if crash {
		t.fail(signal{kind: crashed})
	}
	if ended {
		t.fail(signal{kind: closed})
		t.end()
		t.browser.tabs.Delete(t)
	}
}

func (t *firefoxTab) addContext(e *bidiEvent) {
	_, inOwn := t.tree.places[e.Parent]
	_, byOwn := t.tree.places[e.OriginalOpener]
	switch {
	case inOwn:
		t.tree.places[e.Context] = place{parent: e.Parent}
	case e.Parent != "":
	case t.tree.top == "" && e.UserContext == t.userContext:
		t.tree.top, t.tree.places[e.Context] = e.Context, place{url: blank}
	case byOwn:
		t.popups.Store(true)
		t.browser.front.Store(nil)
		popup := t.browser.newTab(newTabState(t.life, t.options, true, t.lost))
		popup.isPopup, popup.tree.top, popup.tree.places[e.Context] = true, e.Context, place{url: blank}
		t.opened = append(t.opened, popup)
	}
}

// document returns the document with the realm, unless it has gone.
func (t *firefoxTab) document(context, realm string) *Frame {
	if t.realms[realm] {
		return t.tree.find(func(f *Frame) bool { return f.unique == realm })
	}
	t.realms[realm] = true
	f := t.tree.add(context, realm)
	f.driver = firefoxDocument{Frame: f, conn: t.conn}
	return f
}

func (t *firefoxTab) followRequest(event string, e *bidiEvent) {
	id := e.Request.Request
	switch {
	case event == "beforeRequestSent":
		if e.RedirectCount > 0 && e.Navigation != "" && t.loading[e.Context].id == e.Navigation {
			t.loading[e.Context] = navigation{e.Navigation, e.Request.URL}
		}
		if e.Request.Destination != "audio" && e.Request.Destination != "video" {
			t.tree.requests[id] = request{by: t.tree.document(e.Context), since: time.Now()}
		}
	case event == "responseStarted" && e.Response.MimeType != "text/event-stream":
		t.tree.answered(id)
	default:
		delete(t.tree.requests, id)
	}
	// No other event tells that such an answer has ended a navigation.
	if e.Response.Status == http.StatusNoContent || e.Response.Status == http.StatusResetContent {
		t.stay(e)
	}
}
