package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"footlight/executor"
	"footlight/results/regressor"
	"footlight/results/report"
)

func reviewCommand() *cobra.Command {
	var accept, reject bool
	cmd := &cobra.Command{
		Use:   "review [flags] [PATH...]",
		Short: "Accept or reject changed snapshots, transcripts, objects and example outputs",
		Long: `Accept or reject the changes that earlier runs have left: those of the paths, or all in the working folder.

On a terminal, each diff is shown in turn and decided with a key. Elsewhere the diffs are listed.`,
		Example: `  footlight review
  footlight review --accept src/cart.test.ts`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if accept && reject {
				return usageError(cmd, errors.New("--accept and --reject cannot be used together"))
			}
			engine := newExecutor(executor.Options{})
			defer closeExecutor(engine)
			r, err := openReview(engine, cmd.OutOrStdout(), paths)
			switch {
			case err != nil:
				return err
			case len(r.changes) == 0:
				fmt.Fprintln(r.out, "No change waits for review.")
				return nil
			case accept:
				err = r.accept(r.changes)
			case reject:
				err = r.reject(r.changes)
			default:
				err = r.show(cmd.Context())
			}
			r.sumUp()
			return err
		},
	}
	cmd.Flags().BoolVar(&accept, "accept", false, "store every change")
	cmd.Flags().BoolVar(&reject, "reject", false, "drop every change, and keep the baselines")
	return cmd
}

// reviewer is one `footlight review`.
type reviewer struct {
	out            io.Writer
	screen         report.Screen
	folders, paths []string
	review         *regressor.Review
	changes        []regressor.Change

	accepted, rejected int
}

func openReview(engine *executor.Executor, out io.Writer, paths []string) (*reviewer, error) {
	folders, err := workingFolders()
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		paths = folders
	}
	changes, err := changesAt(paths)
	return &reviewer{out: out, screen: report.ScreenOf(os.Stdout), folders: folders, paths: paths, review: engine.Review(folders[0]), changes: changes}, err
}

// changesAt takes folders, test files and baseline files.
func changesAt(paths []string) (found []regressor.Change, err error) {
	taken := map[string]bool{}
	for _, given := range paths {
		path, err := filepath.Abs(given)
		if err == nil {
			_, err = os.Stat(given)
		}
		if err != nil {
			return nil, fmt.Errorf("looking for changes: %w", err)
		}
		for _, place := range []string{path, path + regressor.Suffix} {
			changes, err := regressor.Open(place).Pending()
			if err != nil {
				return nil, err
			}
			for _, change := range changes {
				if !taken[change.ID] {
					taken[change.ID], found = true, append(found, change)
				}
			}
		}
	}
	return found, nil
}

func idsOf(changes []regressor.Change) (ids []string) {
	for _, change := range changes {
		ids = append(ids, change.ID)
	}
	return ids
}

func (r *reviewer) accept(changes []regressor.Change) error {
	if executor.InCI() {
		return errors.New("CI is set, so no baseline is written")
	}
	stored, err := r.review.Store(idsOf(changes))
	r.accepted += stored
	return err
}

func (r *reviewer) reject(changes []regressor.Change) error {
	err := r.review.Reject(idsOf(changes)...)
	if err == nil {
		r.rejected += len(changes)
	}
	return err
}

// show asks about each change, or lists them all where there is nobody to ask.
func (r *reviewer) show(ctx context.Context) (err error) {
	var keys *keyboard
	if term.IsTerminal(os.Stdout.Fd()) {
		keys = openKeyboard()
	}
	if keys == nil {
		for i := range r.changes {
			report.WriteChange(r.out, r.screen, r.folders, r.changes, i)
		}
		return nil
	}
	asking, done := context.WithCancel(ctx)
	pressed := make(chan byte)
	stop := keys.listen(func() {
		defer done()
		for key, err := keys.next(); err == nil; key, err = keys.next() {
			select {
			case pressed <- key:
			case <-asking.Done():
				return
			}
		}
	})
	defer stop()
	defer done()

	for i := range r.changes {
		report.WriteChange(r.out, r.screen, r.folders, r.changes, i)
		fmt.Fprint(r.out, r.screen.Aside("a accept · r reject · s skip · A accept all that are left · q quit")+" ")
		key, meaning := awaitDecision(asking, pressed)
		fmt.Fprintf(r.out, "%s\n\n", meaning)
		switch key {
		case 'a':
			err = errors.Join(err, r.accept(r.changes[i:i+1]))
		case 'r':
			err = errors.Join(err, r.reject(r.changes[i:i+1]))
		case 'A':
			return errors.Join(err, r.accept(r.changes[i:]))
		case 'q':
			return err
		}
	}
	return err
}

func awaitDecision(ctx context.Context, pressed <-chan byte) (key byte, meaning string) {
	const interrupt, endOfInput, escape = 3, 4, 0x1b
	meanings := map[byte]string{'a': "accept", 'r': "reject", 's': "skip", 'A': "accept all", 'q': "quit"}
	// The up arrow sends an escape, a bracket or an O, and then an A, which must not accept all.
	for inSequence := false; ; {
		previous := key
		select {
		case key = <-pressed:
		case <-ctx.Done():
			key = interrupt
		}
		switch {
		case key == interrupt || key == endOfInput:
			return 'q', meanings['q']
		case previous == escape && (key == '[' || key == 'O'):
			inSequence = true
		case inSequence:
			inSequence = key < '@'
		case meanings[key] != "":
			return key, meanings[key]
		}
	}
}

func (r *reviewer) sumUp() {
	var parts []string
	if r.accepted > 0 {
		parts = append(parts, fmt.Sprint(r.accepted, " accepted"))
	}
	if r.rejected > 0 {
		parts = append(parts, fmt.Sprint(r.rejected, " rejected"))
	}
	if left, _ := changesAt(r.paths); len(left) > 0 {
		parts = append(parts, fmt.Sprint(len(left), " waiting: decide with `footlight review` on a terminal, or with --accept or --reject"))
	}
	if len(parts) > 0 {
		fmt.Fprintln(r.out, strings.Join(parts, ", "))
	}
}
