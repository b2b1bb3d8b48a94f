package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/rules"
)

func newRules() *cobra.Command {
	return &cobra.Command{
		Use:               "rules",
		Short:             "List every rule, with its severity and summary",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, rule := range rules.All() {
				severity := rule.Severity.String()
				if rule.Off {
					severity = "off"
				}
				fmt.Fprintln(table, strings.Join([]string{rule.Name, severity, rule.Summary}, "\t"))
			}
			return table.Flush()
		},
	}
}

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:   "explain RULE",
		Short: "Show why a rule exists, with a wrong and a right example",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return cobra.NoFileCompletions(cmd, args, typed)
			}
			return completeRules(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`explain takes the name of one rule: "chartlint rules" lists them`)
			}
			rule, err := config.ParseRule(args[0])
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), rules.Page(rule))
			return err
		},
	}
}
