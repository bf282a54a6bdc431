package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"footlight/discovery"
	"footlight/discovery/project"
	"footlight/discovery/tree"
	"footlight/executor"
	"footlight/executor/objectmap"
	"footlight/executor/objectmap/recorder"
)

type recordFlags struct {
	output, objects string
	engine          executor.Options
}

func recordCommand() *cobra.Command {
	var flags recordFlags
	cmd := &cobra.Command{
		Use:   "record [flags] URL_OR_PAGE",
		Short: "Open a page in a window, and write what you do there as a test",
		Example: `  footlight record http://localhost:3000 --output test/checkout.test.js
  footlight record demo/index.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, errors.New("record needs one URL, or one page of the workspace"))
			}
			return flags.record(cmd.Context(), args[0], cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the test to a new `FILE`, instead of printing it")
	cmd.Flags().StringVar(&flags.objects, "map", "", "the object map's `FILE`, if not the one that the test would use")
	addBrowserFlag(cmd, &flags.engine)
	addOfflineFlag(cmd, &flags.engine)
	return cmd
}

func (f recordFlags) record(ctx context.Context, address string, stdout io.Writer) error {
	folders, err := workingFolders()
	if err != nil {
		return err
	}
	testFile := project.Abs(folders[0], cmp.Or(f.output, "recording.test.js"))
	if _, err := os.Lstat(testFile); f.output != "" && err == nil {
		return fmt.Errorf("%s exists, and a recording never replaces a file; give --output a new name", f.output)
	}
	owner, err := projectFor(ctx, folders, testFile)
	if err != nil {
		return err
	}
	if !strings.Contains(address, "://") {
		address = discovery.Rel(owner.Dir, project.Abs(folders[0], address))
	}
	mapPath := objectmap.Locate(testFile, owner.Dir)
	if f.objects != "" {
		mapPath = project.Abs(folders[0], f.objects)
	}

	engine := newExecutor(f.engine)
	defer closeExecutor(engine)
	log := newStepLog(os.Stderr)
	recording, err := recorder.Record(ctx, engine, recorder.Options{
		URL: address, MapPath: mapPath, Project: owner, OnStep: log.step, Notify: log.notice,
		OnStart: func() { log.notice("recording; to finish, press Stop, close the window or press Ctrl-C") },
	})
	if recording.URL == "" {
		return err
	}
	if len(recording.Added) > 0 {
		tell(fmt.Sprintf("added to %s: %s", discovery.Rel(folders[0], mapPath), strings.Join(recording.Added, ", ")))
	}
	if len(recording.Steps) == 0 {
		return errors.Join(err, errors.New("nothing was recorded"))
	}
	title, _, _ := strings.Cut(filepath.Base(testFile), ".")
	test := recording.File(owner.Page.Framework, title)
	if f.output != "" {
		unwritten := writeNew(testFile, test)
		if unwritten == nil {
			tell("wrote " + f.output)
			return err
		}
		err = errors.Join(err, fmt.Errorf("the test is printed instead: %w", unwritten))
	}
	_, _ = io.WriteString(stdout, test) // the command's writer keeps its error
	return err
}

// projectFor returns the project that a test file would belong to, or else its likeliest neighbour.
func projectFor(ctx context.Context, folders []string, testFile string) (*project.Project, error) {
	workspace := newWorkspace(discovery.Options{Folders: folders, Purpose: discovery.ForList, Trusted: true})
	if _, err := os.Lstat(testFile); errors.Is(err, fs.ErrNotExist) {
		workspace.SetBuffer(testFile, []byte(`import { ui } from "footlight";`))
	}
	if err := workspace.Scan(ctx); err != nil {
		return nil, fmt.Errorf("looking for the project: %w", err)
	}
	var nearest *project.Project
	for _, node := range workspace.Tree().Below(tree.Root) {
		if node.Unit == nil || node.Unit.Project == nil || node.Unit.Project.Page == nil {
			continue
		}
		owner := node.Unit.Project
		if node.Path == testFile {
			return owner, nil
		}
		if discovery.Within(owner.Dir, testFile) && (nearest == nil || len(owner.Dir) > len(nearest.Dir)) {
			nearest = owner
		}
	}
	plain := &project.Page{Mounts: []project.Mount{{URL: "/", Path: folders[0]}}}
	return cmp.Or(nearest, &project.Project{Language: project.Script, Dir: folders[0], Page: plain}), nil
}

func writeNew(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
