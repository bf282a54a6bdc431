package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"footlight/executor"
)

func execCommand() *cobra.Command {
	var options executor.Options
	cmd := &cobra.Command{
		Use:   "exec [flags] FILE [ARG...]",
		Short: "Run a WebAssembly program in a browser, with its own output and exit status",
		Example: `  GOOS=js GOARCH=wasm go test -exec 'footlight exec' ./...
  GOOS=js GOARCH=wasm go run -exec 'footlight exec' .
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER='footlight exec' cargo test --target wasm32-unknown-unknown`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, errors.New("exec needs a .wasm file to run, or the script of an Emscripten program"))
			}
			// This is how users of wasmbrowsertest ask for a window.
			options.Headed = options.Headed || os.Getenv("WASM_HEADLESS") == "off"
			engine := newExecutor(options)
			defer closeExecutor(engine)
			status, err := engine.Exec(cmd.Context(), executor.Command{
				Path: args[0], Args: args[1:],
				Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
			})
			switch {
			case cmd.Context().Err() != nil:
				return testsFailed
			case err != nil:
				return err
			}
			return exitStatus(status)
		},
	}
	// All that follows the file is the program's, flags included.
	cmd.Flags().SetInterspersed(false)
	addBrowserFlag(cmd, &options)
	addPageFlags(cmd, &options)
	return cmd
}
