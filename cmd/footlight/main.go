// Footlight finds the tests of code that runs in a browser, and runs them there. docs/cli.md describes its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"footlight/results/report"
)

// exitStatus is an error that has been reported already, and only has to end the process.
type exitStatus int

const (
	testsFailed exitStatus = 1
	couldNotRun exitStatus = 2
)

func (s exitStatus) Error() string {
	return "exit status " + strconv.Itoa(int(s))
}

func main() {
	os.Exit(int(execute(os.Args)))
}

func execute(argv []string) exitStatus {
	ctx, cancel := untilSignalled(context.Background())
	defer cancel()
	stdout := &watchedWriter{to: os.Stdout, onError: cancel}

	root := rootCommand()
	root.SetOut(stdout)
	root.SetArgs(arguments(argv))
	err := root.ExecuteContext(ctx)

	if writeErr := stdout.Err(); errors.Is(writeErr, syscall.EPIPE) {
		return couldNotRun // A reader such as `head` has seen enough, which needs no message.
	} else if writeErr != nil {
		err = writeErr
	}
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	tell(err.Error())
	return couldNotRun
}

// arguments makes the binary act as `footlight exec` under the name that the go command looks for on PATH.
func arguments(argv []string) []string {
	if strings.TrimSuffix(strings.ToLower(filepath.Base(argv[0])), ".exe") == "go_js_wasm_exec" {
		return append([]string{"exec", "--"}, argv[1:]...)
	}
	return argv[1:]
}

func rootCommand() *cobra.Command {
	// Cobra would otherwise list all processes on Windows, to learn whether Explorer started this one.
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:           "footlight",
		Short:         "Footlight finds the tests of code that runs in a browser, and runs them there.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(runCommand(), listCommand(), reportCommand(), reviewCommand(), recordCommand(), execCommand(), lspCommand(), testersCommand(), typesCommand(), doctorCommand())
	addCompletions(root)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// tell writes a message for the user on stderr.
func tell(text string) {
	fmt.Fprintln(forLog(os.Stderr), "footlight:", report.Printable(text))
}
