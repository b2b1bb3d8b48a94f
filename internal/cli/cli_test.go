package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"chartlint": func() { os.Exit(Main()) }})
}

// TestScripts runs the command as a user does. Its scripts have three commands of their own:
//
//	status N ARG...   run chartlint, which must exit with status N
//	chart DIR...      write a Chart.yaml in each folder
//	package DIR       pack the chart into the current folder
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": runForStatus, "chart": writeCharts, "package": packageChart,
		},
	})
}

func runForStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec("chartlint", args[1:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func writeCharts(ts *testscript.TestScript, _ bool, dirs []string) {
	for _, dir := range dirs {
		manifest := "apiVersion: v2\nname: " + filepath.Base(dir) + "\nversion: 0.1.0\n"
		ts.Check(os.MkdirAll(ts.MkAbs(dir), 0o755))
		ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(dir), "Chart.yaml"), []byte(manifest), 0o644))
	}
}

func packageChart(ts *testscript.TestScript, _ bool, args []string) {
	c, err := loader.Load(ts.MkAbs(args[0]))
	ts.Check(err)
	_, err = chartutil.Save(c, ts.MkAbs("."))
	ts.Check(err)
}

func TestProgressShowsOnlyInALongRun(t *testing.T) {
	for took, want := range map[time.Duration]string{
		progressDelay / 2: "",
		progressDelay * 2: "checking: 0 of 2\rproving: 1 of 2 \r                \r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			meter := startProgress(&out)
			meter.update("checking", 0, 2)
			time.Sleep(took)
			meter.update("proving", 1, 2)
			meter.stop()
			time.Sleep(progressDelay)
			if out.String() != want {
				t.Errorf("after %v: got %q, want %q", took, out.String(), want)
			}
		})
	}
}
