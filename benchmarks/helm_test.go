//go:build unix

package benchmarks

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chartlint/chartlint/chart"
)

// usage is what some runs of a program cost: their time in all, by the clock and on processors, and the peak memory of the worst.
type usage struct {
	time, cpu time.Duration
	memory    int64
}

func (u *usage) run(b *testing.B, program string, args ...string) {
	b.Helper()
	command, start := exec.CommandContext(b.Context(), program, args...), time.Now()
	// A linter that finds faults exits with 1, and has still done its work.
	if err, exit := command.Run(), new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		b.Fatalf("%s: %v", program, err)
	}
	u.time += time.Since(start)
	u.cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	if used, ok := command.ProcessState.SysUsage().(*syscall.Rusage); ok {
		u.memory = max(u.memory, int64(used.Maxrss)) //nolint:unconvert // It is 32 bits wide on some systems.
	}
}

func build(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "chartlint")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "../cmd/chartlint").CombinedOutput(); err != nil {
		b.Fatalf("go build: %v\n%s", err, out)
	}
	return binary
}

// charts returns the charts at the paths that an environment variable lists.
func charts(b *testing.B, variable string) []string {
	b.Helper()
	if os.Getenv(variable) == "" {
		b.Skipf("set %s to charts, or to folders of charts", variable)
	}
	found, errs := chart.Find(filepath.SplitList(os.Getenv(variable)))
	if len(errs) > 0 {
		b.Fatal(errs)
	}
	return found
}

// besideHelm runs chartlint and each Helm in CHARTLINT_HELM by turns, and compares with the fastest Helm.
func besideHelm(b *testing.B, binary string, flags, paths []string) {
	b.Helper()
	programs := filepath.SplitList(cmp.Or(os.Getenv("CHARTLINT_HELM"), "helm"))
	var own usage
	helms := make([]usage, len(programs))
	for b.Loop() {
		own.run(b, binary, append(flags, paths...)...)
		b.StopTimer()
		for i, program := range programs {
			helms[i].run(b, program, append([]string{"lint"}, paths...)...)
		}
		b.StartTimer()
	}
	fastest := helms[0]
	for _, helm := range helms {
		if helm.time < fastest.time {
			fastest = helm
		}
	}
	b.ReportMetric(own.time.Seconds()/fastest.time.Seconds(), "time/helm")
	b.ReportMetric(float64(own.memory)/float64(fastest.memory), "memory/helm")
}

// BenchmarkAll lints every chart of CHARTLINT_CHARTS in one process.
func BenchmarkAll(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHARTS")
	besideHelm(b, build(b), nil, paths)
}

// BenchmarkOne lints each chart of CHARTLINT_CHART in a process of its own, without and with proofs.
func BenchmarkOne(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHART")
	binary := build(b)
	for _, flags := range [][]string{nil, {"--prove"}} {
		for _, path := range paths {
			b.Run(filepath.Base(path)+strings.Join(flags, ""), func(b *testing.B) { besideHelm(b, binary, flags, []string{path}) })
		}
	}
}
