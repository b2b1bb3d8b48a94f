package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/internal/compare"
	"github.com/chartlint/chartlint/internal/driver"
)

// breakingFlags holds the flags of chartlint breaking.
type breakingFlags struct {
	flags
	upgrade driver.Upgrade
}

func newBreaking() *cobra.Command {
	var f breakingFlags
	cmd := &cobra.Command{
		Use:   "breaking --against OLD [flags] [PATH...]",
		Short: "Say what a new version of a chart breaks for the releases of an old one",
		Long: `breaking compares two versions of a chart under the same values, on every branch:
updates that the API server refuses, data that is left behind, keys that stop
working, and values that no longer install.

OLD is a chart's folder or archive, a folder of them, or else a git revision.
With -f or --set it compares that release alone, and reports at your own lines.`,
		Example: `  chartlint breaking --against origin/main --semver charts/
  chartlint breaking --against redis-19.6.4.tgz -f prod.yaml redis-20.0.0.tgz`,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.StringVar(&f.upgrade.Against, "against", "", "the `old` version: a folder, an archive or a git revision")
	set.BoolVar(&f.upgrade.Semver, "semver", false, "give only infos for a chart whose version takes a breaking step")
	set.BoolVar(&f.linter.Prove, "prove", false, "render both versions with Helm's engine to show each break happening")
	set.StringVar(&f.upgrade.Name, "release-name", compare.DefaultName, "`name` of the release")
	set.StringVarP(&f.upgrade.Namespace, "namespace", "n", compare.DefaultNamespace, "`namespace` of the release")
	f.register(cmd)
	return cmd
}

func (f *breakingFlags) run(cmd *cobra.Command, paths []string) error {
	if f.upgrade.Against == "" {
		return errors.New("breaking needs --against, with the old version's folder, archive or git revision")
	}
	return f.check(cmd, func() driver.Result {
		return onCharts(paths, func(charts []string) driver.Result { return f.linter.Breaking(cmd.Context(), charts, f.upgrade) })
	})
}
