package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"footlight/adapter"
	"footlight/executor"
	"footlight/executor/objectmap/recorder"
)

func lspCommand() *cobra.Command {
	options := executor.Options{Resident: true}
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over the Language Server Protocol, on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine := newExecutor(options)
			defer closeExecutor(engine)
			err := adapter.Serve(cmd.Context(), stdio(), adapter.Options{
				Version: version(), NewWorkspace: newWorkspace, Executor: engine, Record: recorder.Record,
			})
			if err != nil && cmd.Context().Err() == nil {
				tell(err.Error())
				return exitStatus(1) // The protocol's status for any end but an orderly one.
			}
			return nil
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted for the clients that pass it; stdio is the only transport")
	addBrowserFlag(cmd, &options)
	return cmd
}

// stdio reads stdin through a pipe, since closing stdin itself would not end a read that is waiting.
// The copy ends with stdin or with the process.
func stdio() io.ReadWriteCloser {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, os.Stdin)
		writer.CloseWithError(err)
	}()
	return struct {
		io.ReadCloser
		io.Writer
	}{reader, os.Stdout}
}
