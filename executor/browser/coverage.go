package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/profiler"
)

// StartCoverage has V8 count each block of the scripts that it compiles from now on.
func (t *Tab) StartCoverage(ctx context.Context) error {
	if err := t.page.post(ctx, profiler.CommandEnable, cdp.Empty{}); err != nil {
		return err
	}
	_, err := call(ctx, t.page, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true), Detailed: new(true)})
	return err
}

// TakeCoverage returns the counts since StartCoverage. A page that is stuck in a loop gives none.
func (t *Tab) TakeCoverage(ctx context.Context) ([]*profiler.ScriptCoverage, error) {
	taken, err := call(ctx, t.page, profiler.TakePreciseCoverage, cdp.Empty{})
	return taken.Result, err
}
