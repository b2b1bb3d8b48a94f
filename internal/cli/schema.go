package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/infer"
	"github.com/chartlint/chartlint/internal/report"
)

// schemaFlags holds the flags of the schema command.
type schemaFlags struct {
	flags
	strict, write, checkOnly bool
}

func newSchema() *cobra.Command {
	f := schemaFlags{flags: flags{format: report.Formats()[0]}}
	cmd := &cobra.Command{
		Use:   "schema [--strict] [--write | --check] [CHART...]",
		Short: "Infer values.schema.json from what the templates do",
		Long: `schema prints a values.schema.json with each key that the templates read, and with
the types that work where the chart uses it. The default CHART is the current folder.

The exit status is 1 if --check finds the file out of date, or if the chart does
not parse: its findings then go to standard error, and there is no schema.`,
		Example: `  chartlint schema ./mychart
  chartlint schema --strict --write ./mychart`,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.BoolVar(&f.strict, "strict", false, "also refuse the keys that nothing reads")
	set.BoolVar(&f.write, "write", false, "write the chart's values.schema.json, unless someone else wrote that")
	set.BoolVar(&f.checkOnly, "check", false, "exit 1 if the chart's values.schema.json is out of date")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "leave out notices and what was written")
	cmd.MarkFlagsMutuallyExclusive("write", "check")
	return cmd
}

func (f *schemaFlags) run(cmd *cobra.Command, paths []string) error {
	out, err := f.newOutput(cmd)
	if err != nil {
		return err
	}
	return conclude(onCharts(paths, func(charts []string) (all driver.Result) {
		if len(charts) > 1 && !f.write && !f.checkOnly {
			all.Errors = []error{fmt.Errorf("there are %d charts and only one schema can be printed: name one chart, or add --write", len(charts))}
			return all
		}
		for _, path := range charts {
			if err := f.runOn(path, out); errors.Is(err, errFindings) {
				all.Failed = true
			} else if err != nil {
				all.Errors = append(all.Errors, err)
			}
		}
		return all
	}), nil)
}

func (f *schemaFlags) runOn(path string, out output) error {
	c, err := chart.NewLoader().Load(path)
	if err != nil {
		return err
	}
	schema, result, err := driver.Infer(c, f.strict)
	switch {
	case err != nil:
		return err
	case result.Failed:
		out.stdout = out.stderr
		return cmp.Or(out.findings(result), errFindings)
	}
	for _, notice := range result.Notices {
		out.tell(report.Printable(fmt.Sprintf("%s: notice: %s", source.Relative(out.dir, path), notice.Message)) + "\n")
	}
	if !f.write && !f.checkOnly {
		_, err = io.WriteString(out.stdout, schema)
		return err
	}
	file, err := infer.FileOf(c)
	if err != nil || file.Holds(schema) {
		return err
	}
	name := report.Printable(source.Relative(out.dir, file.Path))
	if f.checkOnly {
		out.tell(name + " is out of date: run the same command with --write\n")
		return errFindings
	}
	if err = file.Write(schema); err == nil {
		out.tell(name + " written\n")
	}
	return err
}
