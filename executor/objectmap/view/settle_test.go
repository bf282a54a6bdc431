package view_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"footlight/executor/objectmap/view"
)

// brief is the limit of a wait that nothing is meant to end.
const brief = 400 * time.Millisecond

func (l *lab) wantRestless(doing string) {
	l.Helper()
	ctx, cancel := context.WithTimeout(l.ctx, brief)
	defer cancel()
	if _, err := l.Settle(ctx, time.Hour); !errors.Is(err, view.ErrRestless) || !strings.Contains(err.Error(), doing) {
		l.Errorf("settling a page that is %s: %v", doing, err)
	}
}

func (l *lab) settle(patience time.Duration) (ticking bool) {
	l.Helper()
	ticking, err := l.Settle(l.ctx, patience)
	l.must(err)
	return ticking
}

func TestSettleOverlooksOnlyTickers(t *testing.T) {
	l := open(t, `<p id=clock>0</p><p id=out>0</p>`)
	l.equal("whether a still page ticks", l.settle(brief), false)
	l.evaluate(`setInterval(() => clock.textContent++)`, nil)
	l.equal("whether it ticks", l.settle(brief), true)
	l.evaluate(`window.loading = setInterval(() => out.textContent++)`, nil)
	l.wantRestless("changing")
	l.evaluate(`clearInterval(loading)`, nil)
	l.equal("whether the ticker is remembered", l.settle(time.Hour), true)
}

func TestSettle(t *testing.T) {
	l := open(t, `<p id=out>old</p><div id=host><template shadowrootmode=open><p>0</p></template></div>`)
	answer := make(chan string, 1)
	l.mux.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case text := <-answer:
			_, _ = io.WriteString(w, text)
		case <-r.Context().Done():
		}
	})
	l.evaluate(`void fetch("/slow").then((r) => r.text()).then((text) => out.textContent = text)`, nil)
	l.wantRestless("fetching")
	answer <- "new"
	l.settle(time.Hour)
	l.equal("the text", l.data("out"), `"new"`)

	l.evaluate(`window.ticking = setInterval(() => host.shadowRoot.firstChild.textContent++)`, nil)
	l.wantRestless("changing")
	l.evaluate(`(clearInterval(ticking), void (window.fading = out.animate({opacity: 0}, 1e6)))`, nil)
	l.wantRestless("animating")
	l.evaluate(`(fading.finish(), void out.animate({opacity: 0}, {duration: 100, iterations: Infinity}))`, nil)
	l.evaluate(`setInterval(() => out.className = "same")`, nil)
	l.settle(time.Hour)
}

func TestPatienceTellsASlowAnswerFromALongPoll(t *testing.T) {
	l := open(t, `<p>Waiting</p>`)
	l.mux.HandleFunc("/poll", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	l.evaluate(`void fetch("/poll")`, nil)
	l.settle(0)
	l.wantRestless("fetching")
}

func TestAPopupIsGivenWithItsFirstPage(t *testing.T) {
	l := open(t, `<p>Opener</p>`)
	l.mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(brief) // a slow server is the subject
		_, _ = io.WriteString(w, "<!doctype html><p id=late>Late</p>")
	})
	for _, features := range []string{"", "noopener"} {
		l.evaluate(`void open("/slow", "", "`+features+`")`, nil)
		popup, err := l.tab.Popup(l.ctx)
		l.must(err)
		t.Cleanup(popup.Close)
		l.must(popup.AwaitLoad(l.ctx))
		survey, err := view.New(popup, l.scripts.Get).Survey(l.ctx)
		l.must(err)
		l.equal("the popup's elements", ids(survey), "late")
	}
}

func TestAwaitChange(t *testing.T) {
	l := open(t, `<div id=host><template shadowrootmode=open><p>0</p></template></div><iframe src=OTHER/inner></iframe>`,
		"/inner", `<p id=out>old</p><script>onmessage = ({data}) => out.textContent = data</script>`)
	l.survey()
	still, cancel := context.WithTimeout(l.ctx, brief)
	defer cancel()
	if err := l.AwaitChange(still, time.Hour); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("awaiting a change of a still page: %v", err)
	}
	l.must(l.AwaitChange(l.ctx, time.Millisecond))
	for _, change := range []string{
		`host.shadowRoot.firstChild.textContent = 1`,
		`setTimeout(() => frames[0].postMessage("new", "*"), 50)`,
		`setTimeout(() => location.reload(), 50)`,
	} {
		l.survey()
		l.evaluate(change, nil)
		l.must(l.AwaitChange(l.ctx, time.Hour))
	}
}
