package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/driver"
)

// lintFlags holds the flags of the root command.
type lintFlags struct {
	flags
	fix, unsafe, diff bool
}

func (f *lintFlags) register(cmd *cobra.Command) {
	f.flags.register(cmd)
	set := cmd.Flags()
	set.BoolVar(&f.linter.Prove, "prove", false, "render with Helm's engine to show each fault happening")
	set.BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	set.BoolVar(&f.unsafe, "unsafe-fixes", false, "with --fix or --diff, also the fixes that guess intent or change a valid render")
	set.BoolVar(&f.diff, "diff", false, "print the fixes as a patch and write nothing")
}

// validate refuses flags that make no sense together.
func (f *lintFlags) validate() error {
	switch {
	case f.unsafe && !f.fix && !f.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case f.diff && f.writeBaseline != "":
		return errors.New("--diff writes nothing, so it cannot go with --write-baseline")
	case f.fix && f.writeBaseline != "":
		return errors.New("--fix cannot go with --write-baseline: fix first, then record what remains")
	}
	return nil
}

// run is the root command.
func (f *lintFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.validate(); err != nil {
		return err
	}
	if f.diff {
		return f.runDiff(cmd, paths)
	}
	return f.check(cmd, func() driver.Result {
		return onCharts(paths, func(charts []string) driver.Result {
			if f.fix {
				return f.linter.Fix(cmd.Context(), charts, f.unsafe)
			}
			return f.linter.Run(cmd.Context(), charts)
		})
	})
}

func (f *lintFlags) runDiff(cmd *cobra.Command, paths []string) error {
	out, err := f.newOutput(cmd)
	if err != nil {
		return err
	}
	var patch string
	result := f.watch(cmd, func() driver.Result {
		return onCharts(paths, func(charts []string) (result driver.Result) {
			patch, result = f.linter.Diff(cmd.Context(), charts, f.unsafe, out.dir)
			return result
		})
	})
	result.Failed = patch != ""
	return conclude(result, out.patch(patch))
}

// onCharts does the work for the charts that the paths stand for. No path is the current folder.
func onCharts(paths []string, work func(charts []string) driver.Result) driver.Result {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	charts, errs := chart.Find(paths)
	if len(charts) == 1 {
		paceForOneChart()
	}
	result := work(charts)
	result.Errors = append(errs, result.Errors...)
	return result
}
