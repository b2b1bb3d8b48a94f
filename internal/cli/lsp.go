package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/internal/lsp"
)

const spareThreads = 4

func newLSP() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "lsp",
		Short:             "Serve an editor over standard input and output",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A check keeps every processor busy, and Go's scheduler would let a request wait 10 ms for one at each step.
			runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
			return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), currentVersion())
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors always pass it")
	cmd.Flags().Int("clientProcessId", 0, "accepted for the same reason; the server ends when its input does")
	return cmd
}
