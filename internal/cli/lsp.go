package cli

import (
	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/internal/lsp"
)

func newLSP() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "lsp",
		Short:             "Serve an editor over standard input and output",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), currentVersion())
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors always pass it")
	cmd.Flags().Int("clientProcessId", 0, "accepted for the same reason; the server ends when its input does")
	return cmd
}
