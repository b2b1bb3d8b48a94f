package cli

import (
	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/internal/driver"
)

func newValues() *cobra.Command {
	var f flags
	var releases driver.Releases
	cmd := &cobra.Command{
		Use:   "values [flags] [PATH...]",
		Short: "Say whether a release will install with your values",
		Long: `values renders a chart with exactly the given values, checks the result as an API
server would, and reports each fault at the key of yours that causes it. It needs
no cluster.

A PATH that is a chart is one release. Any other is searched for Flux HelmReleases,
Argo CD Applications and wrapper charts. The default is the current folder.`,
		Example: `  chartlint values -f prod.yaml ./redis-22.0.7.tgz
  chartlint values -f base.yaml --each 'env/*.yaml' ./mychart
  chartlint values --charts .charts clusters/`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if releases.Paths = paths; len(paths) == 0 {
				releases.Paths = []string{"."}
			}
			return f.check(cmd, func() driver.Result { return f.linter.Judge(cmd.Context(), releases) })
		},
	}
	set := cmd.Flags()
	set.StringArrayVar(&releases.Each, "each", nil, "one release for each values file that this `pattern` matches (repeatable)")
	set.StringVar(&releases.Name, "release-name", "release-name", "`name` of a release that no manifest names")
	set.StringVarP(&releases.Namespace, "namespace", "n", "default", "`namespace` of a release for which no manifest has one")
	f.register(cmd)
	return cmd
}
