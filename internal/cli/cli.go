// Package cli is chartlint's command line.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/lsp"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/report"
)

// version is stamped in by a release build, with -ldflags -X.
var version string

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a run that did its job, and has already shown why it fails.
var errFindings = errors.New("there are findings")

// Main runs the command with the process's arguments and streams, and returns its exit status.
func Main() int {
	// Helm's libraries log warnings about charts, which chartlint reports in its own way.
	log.SetOutput(io.Discard)
	if prove.IsChild() {
		prove.Child()
	}
	paceCollector()
	switch err := newRoot(os.Args[1:]).Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings), errors.Is(err, lsp.ErrNoShutdown):
		return exitFindings
	default:
		printErrors(os.Stderr, err)
		return exitTrouble
	}
}

func newRoot(args []string) *cobra.Command {
	var f lintFlags
	root := &cobra.Command{
		Use:   "chartlint [flags] [PATH...]",
		Short: "A type checker for Helm charts",
		Long: `chartlint checks every branch of a Helm chart's templates without rendering them.

A PATH is a chart's folder, a packaged chart, any file in a chart, or a folder to
search for charts. The default is the current folder.

The exit status is 0 if no finding reaches --fail-on, 1 if one does, and 2 if
chartlint could not do its job.`,
		Example: `  chartlint ./mychart
  chartlint -f prod.yaml --kube-version 1.33 charts/
  chartlint --prove ./mychart
  chartlint --fix ./mychart`,
		Version:       currentVersion(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          f.run,
	}
	root.SetVersionTemplate("chartlint {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	f.register(root)
	root.AddCommand(newRules(), newExplain(), newLSP())
	addUnlessPath(root, args, newValues(), newBreaking(), newSchema())
	return root
}

// addUnlessPath adds commands whose names charts have too. Where the arguments
// name one and a folder of that name holds a chart, it is that folder to lint.
func addUnlessPath(root *cobra.Command, args []string, commands ...*cobra.Command) {
	root.AddCommand(commands...)
	if named, _, err := root.Find(args); err == nil && slices.Contains(commands, named) && holdsChart(named.Name()) {
		root.RemoveCommand(named)
	}
}

func holdsChart(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	charts, _ := chart.Find([]string{path}) // Linting tells of what cannot be read.
	return len(charts) > 0
}

func currentVersion() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(info.Main.Version, built)
	}
	return cmp.Or(version, built)
}

// printErrors writes a line for each error, with the paths below the working directory made relative.
func printErrors(w io.Writer, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && isJoin(err, joined.Unwrap()) {
		for _, err := range joined.Unwrap() {
			printErrors(w, err)
		}
		return
	}
	text := " " + err.Error()
	if dir, err := os.Getwd(); err == nil {
		text = strings.ReplaceAll(text, " "+dir+string(filepath.Separator), " ")
	}
	fmt.Fprintln(w, "chartlint:"+report.Printable(text))
}

// isJoin reports whether err says no more than its parts do.
func isJoin(err error, parts []error) bool { return err.Error() == errors.Join(parts...).Error() }
