//go:build unix

package executor_test

import (
	"context"
	"errors"
	"maps"
	"sync"
	"testing"

	"footlight/discovery/project"
	"footlight/executor"
	"footlight/executor/objectmap/playback"
	"footlight/executor/script"
)

// untidy is playback that leaves a key held and the viewport small.
type untidy struct {
	*playback.Service
	t     *testing.T
	pages sync.Map
}

func (u *untidy) Release(attempt *executor.Attempt) {
	u.Service.Release(attempt)
	ctx, page := context.WithoutCancel(u.t.Context()), attempt.Page
	u.pages.Store(page, true)
	if err := errors.Join(page.User().KeyDown(ctx, "Shift"), page.Tab().SetViewport(ctx, 123, 123)); err != nil {
		u.t.Error(err)
	}
}

func TestAFileMeetsNoKeyPointerOrViewportOfTheLast(t *testing.T) {
	r := newRig(t, executor.Limits{}, `
-- a.test.js --
import { ui } from "footlight";
it("starts afresh", async () => {
  document.body.innerHTML = '<button style="position: fixed; inset: 0; width: 100%; height: 100%">All</button>';
  const [button, all] = [document.body.firstChild, ui.find({ name: "All" })];
  if (innerWidth === 123) throw new Error("the viewport is small");
  await all.properties();
  if (button.matches(":hover")) throw new Error("the pointer is there");
  let click;
  button.onclick = (event) => (click = event);
  await all.click();
  if (click.shiftKey) throw new Error("Shift is held");
}).timeout(0);`)
	service := &untidy{Service: playback.NewService(), t: t}
	r.must(r.executor.Close())
	r.executor = executor.New(executor.Options{
		Toolchains: map[project.Language]executor.Toolchain{project.Script: script.NewToolchain()},
		Services:   map[string]executor.Service{playback.Kind: service}, Browser: r.browser, Resident: true,
	})
	t.Cleanup(func() { r.must(r.executor.Close()) })
	const runs = 4
	for range runs {
		if got := r.run(t.Context(), nil); got["starts afresh"] != "passed" {
			t.Fatal(got)
		}
	}
	if pages := maps.Collect(service.pages.Range); len(pages) == runs {
		t.Error("no page was used twice")
	}
}
