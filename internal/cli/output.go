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

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/internal/baseline"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/report"
	"github.com/chartlint/chartlint/rules/lint"
)

// check is the run of a command with findings: it does the work, shows the
// result as the flags say, and returns the error that gives the exit status.
func (f *flags) check(cmd *cobra.Command, work func() driver.Result) error {
	out, err := f.newOutput(cmd)
	if err == nil && f.writeBaseline != "" {
		err = baseline.Replaceable(f.writeBaseline)
	}
	if err != nil {
		return err
	}
	result := f.watch(cmd, work)
	switch {
	case len(result.Charts) == 0 && len(result.Findings) == 0 && len(result.Errors) > 0:
	case f.writeBaseline != "":
		err, result.Failed = out.baseline(result), false
	default:
		err = out.findings(result)
	}
	return conclude(result, err)
}

// watch does the work under the progress meter, and under the profiler if that was asked for.
func (f *flags) watch(cmd *cobra.Command, work func() driver.Result) driver.Result {
	if f.cpuProfile != "" {
		file, err := os.Create(f.cpuProfile)
		if err != nil || pprof.StartCPUProfile(file) != nil {
			return driver.Result{Errors: []error{fmt.Errorf("cannot write the profile %s", f.cpuProfile)}}
		}
		defer pprof.StopCPUProfile()
	}
	if err := f.linter.Loader().Store.Check(); err != nil {
		return driver.Result{Errors: []error{fmt.Errorf("--charts: %w", err)}}
	}
	f.linter.SkipBaseline = f.writeBaseline != ""
	if stderr := cmd.ErrOrStderr(); isTerminal(stderr) && !f.quiet {
		meter := startProgress(stderr)
		defer meter.stop()
		f.linter.Progress = meter.update
	}
	return work()
}

// conclude returns what a command returns, given its result and the error of showing that.
func conclude(result driver.Result, err error) error {
	if err = errors.Join(append(result.Errors, err)...); err == nil && result.Failed {
		return errFindings
	}
	return err
}

// output shows the result of a run.
type output struct {
	*flags
	stdout, stderr io.Writer
	dir            string
}

func (f *flags) newOutput(cmd *cobra.Command) (output, error) {
	dir, err := os.Getwd()
	return output{flags: f, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), dir: dir}, err
}

func (o output) findings(result driver.Result) error {
	r := report.Report{
		Charts: result.Charts, Releases: result.Releases, Findings: result.Findings, Notices: result.Notices,
		Suppressed: result.Suppressed, Refuted: result.Refuted, Fixed: result.Fixed, Stale: result.Stale,
		Dir: o.dir, Version: currentVersion(), Color: useColor(o.color, o.stdout),
	}
	if o.quiet {
		r.Findings = slices.DeleteFunc(r.Findings, func(f lint.Finding) bool { return f.Severity == lint.Info })
		r.Notices = nil
	}
	for _, rule := range o.debugQuiet {
		r.WriteDropped(o.stderr, result.Dropped, rule.Name)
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
	o.tell(fmt.Sprintf("%s recorded in %s\n", phrase.Count(len(result.Findings), "finding"), report.Printable(o.writeBaseline)))
	return nil
}

// tell writes what --quiet leaves out.
func (o output) tell(text string) {
	if !o.quiet {
		fmt.Fprint(o.stderr, text)
	}
}
