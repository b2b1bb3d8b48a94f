package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/baseline"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/report"
	"github.com/chartlint/chartlint/rules/lint"
)

// run is the root command.
func (f *flags) run(cmd *cobra.Command, paths []string) error {
	if err := f.validate(); err != nil {
		return err
	}
	if f.writeBaseline != "" {
		if err := baseline.Replaceable(f.writeBaseline); err != nil {
			return err
		}
	}
	if f.cpuProfile != "" {
		file, err := os.Create(f.cpuProfile)
		if err != nil || pprof.StartCPUProfile(file) != nil {
			return fmt.Errorf("cannot write the profile %s", f.cpuProfile)
		}
		defer pprof.StopCPUProfile()
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	charts, errs := chart.Find(paths)
	if len(charts) == 1 {
		paceForOneChart()
	}
	result, patch := f.lint(cmd, charts, dir)
	result.Errors = append(errs, result.Errors...)

	out := output{flags: f, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), dir: dir}
	switch {
	case len(result.Charts) == 0 && len(result.Errors) > 0:
	case f.diff:
		err, result.Failed = out.patch(patch), patch != ""
	case f.writeBaseline != "":
		err, result.Failed = out.baseline(result), false
	default:
		err = out.findings(result)
	}
	if err = errors.Join(append(result.Errors, err)...); err == nil && result.Failed {
		return errFindings
	}
	return err
}

func (f *flags) lint(cmd *cobra.Command, charts []string, dir string) (result driver.Result, patch string) {
	f.linter.SkipBaseline = f.writeBaseline != ""
	if stderr := cmd.ErrOrStderr(); isTerminal(stderr) && !f.quiet {
		meter := startProgress(stderr)
		defer meter.stop()
		f.linter.Progress = meter.update
	}
	switch {
	case f.diff:
		patch, result = f.linter.Diff(cmd.Context(), charts, f.unsafe, dir)
	case f.fix:
		result = f.linter.Fix(cmd.Context(), charts, f.unsafe)
	default:
		result = f.linter.Run(cmd.Context(), charts)
	}
	return result, patch
}

// output shows the result of a run.
type output struct {
	*flags
	stdout, stderr io.Writer
	dir            string
}

func (o output) findings(result driver.Result) error {
	r := report.Report{
		Charts: result.Charts, Findings: result.Findings, Notices: result.Notices,
		Suppressed: result.Suppressed, Refuted: result.Refuted, Fixed: result.Fixed, Stale: result.Stale,
		Dir: o.dir, Version: currentVersion(), Color: useColor(o.color, o.stdout),
	}
	if o.quiet {
		r.Findings = slices.DeleteFunc(r.Findings, func(f lint.Finding) bool { return f.Severity == lint.Info })
		r.Notices = nil
	}
	if err := o.format.Write(o.stdout, r); err != nil {
		return err
	}
	if len(r.Findings) > 0 && isTerminal(o.stdout) && isTerminal(o.stderr) {
		o.tell("\n")
	}
	r.Color = useColor(o.color, o.stderr)
	o.tell(r.Closing())
	return nil
}

// patch prints a patch byte for byte, unless a terminal would read it.
func (o output) patch(patch string) error {
	if isTerminal(o.stdout) {
		lines := strings.Split(strings.ReplaceAll(patch, "\r\n", "\n"), "\n")
		for i, line := range lines {
			lines[i] = report.Printable(strings.ReplaceAll(line, "\t", "    "))
		}
		patch = strings.Join(lines, "\n")
	}
	_, err := io.WriteString(o.stdout, patch)
	return err
}

func (o output) baseline(result driver.Result) error {
	if len(result.Errors) > 0 {
		return fmt.Errorf("%s was not written, as it would lack the charts that could not be checked", o.writeBaseline)
	}
	if err := baseline.Write(o.writeBaseline, result.Findings); err != nil {
		return err
	}
	o.tell(fmt.Sprintf("%s recorded in %s\n", report.Plural(len(result.Findings), "finding"), report.Printable(o.writeBaseline)))
	return nil
}

// tell writes what --quiet leaves out.
func (o output) tell(text string) {
	if !o.quiet {
		fmt.Fprint(o.stderr, text)
	}
}
