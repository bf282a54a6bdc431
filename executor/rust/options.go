package rust

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"footlight/discovery/rust/rusttests"
)

// options are the arguments of a test binary, as libtest reads them.
type options struct {
	filters, skips                     []string
	exact, onlyIgnored, includeIgnored bool
	list, terse, noCapture, showOutput bool
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringArrayVar(&o.skips, "skip", nil, "")
	flags.BoolVar(&o.exact, "exact", false, "")
	flags.BoolVar(&o.onlyIgnored, "ignored", false, "")
	flags.BoolVar(&o.includeIgnored, "include-ignored", false, "")
	flags.BoolVar(&o.list, "list", false, "")
	flags.BoolVar(&o.noCapture, "nocapture", false, "")
	flags.BoolVar(&o.noCapture, "no-capture", false, "")
	flags.BoolVar(&o.showOutput, "show-output", false, "")
	flags.BoolVarP(&o.terse, "quiet", "q", false, "")
	format := flags.String("format", "pretty", "")
	// These ask for nothing here: tests run one at a time, and print in no colour.
	flags.Bool("test", false, "")
	flags.Int("test-threads", 1, "")
	flags.String("color", "", "")

	// pflag passes over Go's test flags without a word.
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-test.") }); i >= 0 {
		return options{}, fmt.Errorf("unknown flag: %s", args[i])
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return options{}, errors.New("the arguments are FILTER, --exact, --skip, --ignored, --include-ignored, --list, --format, --nocapture and --show-output")
	case err != nil:
		return options{}, err
	case *format != "pretty" && *format != "terse":
		return options{}, fmt.Errorf("--format must be pretty or terse, not %s", *format)
	case o.onlyIgnored && o.includeIgnored:
		return options{}, errors.New("--ignored and --include-ignored exclude each other")
	}
	o.filters, o.terse = flags.Args(), o.terse || *format == "terse"
	return o, nil
}

func (o options) runsIgnored() bool { return o.onlyIgnored || o.includeIgnored }

// takes reports whether a test passes the filters. An ignored one that does is reported, if not run.
func (o options) takes(test rusttests.BinaryTest) bool {
	matches := func(filter string) bool {
		return test.Path == filter || !o.exact && strings.Contains(test.Path, filter)
	}
	return (len(o.filters) == 0 || slices.ContainsFunc(o.filters, matches)) && !slices.ContainsFunc(o.skips, matches) &&
		(test.Ignored || !o.onlyIgnored)
}
