package browser

import "strings"

const departuresChannel = "departures"

// navigation is one that has not arrived.
type navigation struct{ id, url string }

func (n navigation) isFor(url string) bool {
	own, _, _ := strings.Cut(n.url, "#")
	other, _, _ := strings.Cut(url, "#")
	return own == other
}

// watchDepartures posts a document's request for another at once, and so in order with its other posts. BiDi's own
// event comes some tests later. It posts an empty text if the page has cancelled or taken over the navigation.
// It also tells of a step back from a fragment, which BiDi does not.
const watchDepartures = `(post) => {
	let last, saved, entries = 0;
	window.addEventListener("popstate", () => post("popstate " + location.href));
	window.navigation?.addEventListener("currententrychange", () => entries++);
	window.navigation?.addEventListener("navigate", (event) => {
		last = event;
		const { url, sameDocument } = event.destination, before = entries;
		// A link with the download attribute may bring a second event, which does not say so.
		if (event.downloadRequest !== null || event.sourceElement?.hasAttribute("download")) saved = url;
		if (sameDocument || url === saved || !/^(https?|blob|about):/.test(url)) return;
		post(event.navigationType + " " + url);
		setTimeout(() => {
			const kept = last === event ? event.signal.aborted || entries > before || navigation.transition : last.destination.sameDocument;
			if (kept) post("");
		});
	});
}`

func (t *firefoxTab) followDeparture(context, post string) {
	kind, url, requested := strings.Cut(post, " ")
	if kind == "popstate" {
		if was := t.tree.places[context]; was.url != url {
			t.tree.arrive(context, place{parent: was.parent, url: url})
		}
		return
	}
	t.tree.departureOf(context).requested = requested
	if requested && context == t.tree.top {
		t.request = navigation{url: url}
	}
	if requested {
		t.signalNavigation(context, signal{kind: leaving, text: url, reload: kind == "reload"})
	} else if t.loading[context] == (navigation{}) {
		t.signalNavigation(context, signal{kind: fetching}) // without which the inbox takes the request for one yet to start
		t.signalNavigation(context, signal{kind: stayed})
	}
}

func (t *firefoxTab) followNavigation(event string, e *bidiEvent) {
	was := t.tree.places[e.Context]
	switch event {
	case "navigationStarted":
		t.loading[e.Context] = navigation{e.Navigation, e.URL}
		*t.tree.departureOf(e.Context) = departure{started: true}
		if e.Context == t.tree.top && e.URL == t.request.url {
			t.request.id = e.Navigation
			t.signalNavigation(e.Context, signal{kind: fetching})
		}
	case "navigationCommitted":
		if e.Context == t.tree.top {
			t.shown = e.Navigation
		}
		delete(t.loading, e.Context)
		*t.tree.departureOf(e.Context) = departure{}
		t.tree.arrive(e.Context, place{parent: was.parent, url: e.URL})
		t.signalNavigation(e.Context, signal{kind: navigated, text: e.URL})
		t.arrived = t.arrived || e.Context == t.tree.top && e.URL != blank
	case "fragmentNavigated", "historyUpdated":
		t.tree.arrive(e.Context, place{parent: was.parent, url: e.URL})
	case "downloadWillBegin":
		t.downloads++
		// The event names whichever navigation is under way, even if the download has nothing to do with it.
		if t.loading[e.Context].isFor(e.URL) {
			t.stay(e)
		} else if t.request.id == "" && t.request.isFor(e.URL) {
			t.followDeparture(e.Context, "")
		}
	case "navigationFailed":
		t.stay(e)
	}
}

// isCrash knows the only sign of one: an empty document arrives by the navigation that had brought the page.
func (t *firefoxTab) isCrash(event string, e *bidiEvent) bool {
	return event == "navigationCommitted" && t.arrived && e.Navigation == t.shown && e.URL == blank
}

// stay ends a navigation that has brought no document.
func (t *firefoxTab) stay(e *bidiEvent) {
	if e.Navigation != "" && t.loading[e.Context].id == e.Navigation {
		delete(t.loading, e.Context)
		*t.tree.departureOf(e.Context) = departure{}
	}
	if e.Navigation != "" && t.request.id == e.Navigation {
		t.signalNavigation(e.Context, signal{kind: stayed})
	}
}

func (t *firefoxTab) signalNavigation(context string, s signal) {
	if !t.app && t.arrived && context == t.tree.top {
		t.inbox.put(s)
	}
}
