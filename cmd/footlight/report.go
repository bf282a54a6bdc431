package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"footlight/executor"
	"footlight/results"
	"footlight/results/history"
	"footlight/results/shard"
)

func reportCommand() *cobra.Command {
	var options reportOptions
	cmd := &cobra.Command{
		Use:   "report [flags] FILE...",
		Short: "Merge the JSON streams of a suite's shards into one report",
		Long: `Merge what ` + "`footlight run --shard I/N --json`" + ` printed for each shard into one report.

The exit status is that of one run of the whole suite, and 2 if the files are not exactly its shards.`,
		Example: "  footlight report shard-*.json --junit report.xml --html report.html",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usageError(cmd, errors.New("name the file of each shard"))
			}
			if err := options.checkFiles(); err != nil {
				return usageError(cmd, err)
			}
			folders, err := workingFolders()
			if err != nil {
				return err
			}
			reports, err := options.open(cmd.OutOrStdout(), folders, true)
			if err != nil {
				return err
			}
			ok, err := options.replay(cmd.OutOrStdout(), folders, paths, reports)
			if err = reports.finish(err); err == nil && !ok {
				return testsFailed
			}
			return err
		},
	}
	options.addTo(cmd.Flags())
	return cmd
}

// replay reports the streams as one run, and tells whether all went well.
func (o reportOptions) replay(out io.Writer, folders, paths []string, reports finalReports) (bool, error) {
	merged, err := mergeFiles(paths, folders)
	if err != nil {
		return false, err
	}
	end := &merged.Events[len(merged.Events)-1]
	if merged.NoTests {
		end.Text = cmp.Or(end.Text, executor.ErrNoTests.Error())
	}
	show, endShow := o.live(out, folders)
	defer endShow()
	pictures := history.Open(folders[0]).ScreenshotDir()
	for _, event := range merged.Events {
		if event.Picture != nil {
			if event, err = unpack(event, pictures); err != nil {
				return false, fmt.Errorf("saving a shard's screenshot in the user's cache: %w", err)
			}
		}
		show(event)
		reports.add(event)
	}
	if end.Text != "" {
		return false, errors.New(end.Text)
	}
	return merged.OK, nil
}

func mergeFiles(paths, folders []string) (shard.Merged, error) {
	var streams []*shard.Stream
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return shard.Merged{}, fmt.Errorf("reading a shard's stream: %w", err)
		}
		stream, err := shard.Read(path, file, folders)
		if err = errors.Join(err, file.Close()); err != nil {
			return shard.Merged{}, err
		}
		streams = append(streams, stream)
	}
	return shard.Merge(streams)
}

// unpack gives the screenshot that an event carries a file on this machine.
func unpack(event results.Event, dir string) (results.Event, error) {
	picture := event.Picture
	event.Result.Screenshot, event.Picture = filepath.Join(dir, fmt.Sprintf("%.12x.png", sha256.Sum256(picture))), nil
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return event, err
	}
	return event, os.WriteFile(event.Result.Screenshot, picture, 0o600)
}
