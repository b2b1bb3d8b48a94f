package rules_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/fix"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

var seeds = flag.Int("seeds", 200, "how many charts the property tests generate")

// rendering is what Helm's engine and a strict decoder make of a chart under one setting.
type rendering struct {
	meaning string
	err     error
}

func renderAll(t *testing.T, f *fixture) []rendering {
	t.Helper()
	c, err := chart.NewLoader().Helm(f.dir)
	if err != nil {
		t.Fatal(err)
	}
	var all []rendering
	for _, setting := range settings() {
		all = append(all, renderOne(c, setting))
	}
	return all
}

func renderOne(c *helmchart.Chart, setting map[string]any) rendering {
	setting["word"] = "text"
	files, err := engine.Render(c, chartutil.Values{"Values": setting})
	text := []byte(files["demo/templates/widget.yaml"])
	if err == nil {
		err = refusalOf(apiserver.Server{}, string(text), false)
	}
	if err != nil {
		return rendering{err: fmt.Errorf("under %v: %w", setting, err)}
	}
	meaning, err := yaml.YAMLToJSON(text)
	return rendering{string(meaning), err}
}

func eachGenerated(t *testing.T, test func(t *testing.T, f *fixture, seed int, archive string)) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			files := generatedChart(false).Example(seed)
			test(t, newFixture(t, files), seed, string(txtar.Format(&txtar.Archive{Files: files[2:]})))
		})
	}
}

// inTemplates leaves out what is said of the values that a generated chart happens not to use.
func inTemplates(found []lint.Finding) []lint.Finding {
	return slices.DeleteFunc(found, func(f lint.Finding) bool {
		return f.Severity < lint.Warning || !strings.Contains(f.Span.File.Path, "templates")
	})
}

// An error means that some setting fails, and a setting that fails means a finding.
func TestFindingsAgreeWithHelm(t *testing.T) {
	eachGenerated(t, func(t *testing.T, f *fixture, _ int, archive string) {
		found, renders := inTemplates(f.findings(t, rules.Defaults())), renderAll(t, f)
		failing := slices.IndexFunc(renders, func(r rendering) bool { return r.err != nil })
		isError := slices.IndexFunc(found, func(f lint.Finding) bool { return f.Severity == lint.Error })
		if failing >= 0 && len(found) == 0 {
			t.Errorf("nothing is reported, but Helm fails %v\n%s", renders[failing].err, archive)
		}
		if failing < 0 && isError >= 0 {
			t.Errorf("every setting renders, but there is an error at %s: %s\n%s", f.place(found[isError]), words(found[isError]), archive)
		}
	})
}

// Safe fixes settle in one run, break no render, and change none that was the one meant.
func TestFixesSettle(t *testing.T) {
	eachGenerated(t, func(t *testing.T, f *fixture, seed int, archive string) {
		run := func() *fix.Result {
			result, err := fix.Run(func(overlay map[string][]byte) ([]lint.Finding, error) {
				f.overlay = overlay
				defer func() { f.overlay = nil }()
				return f.findings(t, rules.Defaults()), nil
			}, false)
			if err != nil {
				t.Fatal(err)
			}
			return result
		}
		first := run()
		if first.Applied == 0 {
			return
		}
		before, meant := renderAll(t, f), renderAll(t, newFixture(t, generatedChart(true).Example(seed)))
		if errs := first.Write(); len(errs) > 0 {
			t.Fatal(errs)
		}
		if again := run(); again.Applied > 0 {
			t.Errorf("a second run changes more:\n%s\n%s", again.Patch(f.dir), archive)
		}
		for i, after := range renderAll(t, f) {
			switch {
			case before[i].err != nil:
			case after.err != nil:
				t.Fatalf("it rendered, and after the fix it fails %v\n%s\n%s", after.err, first.Patch(f.dir), archive)
			case before[i].meaning == meant[i].meaning && after.meaning != meant[i].meaning:
				t.Fatalf("the fix changes\n%s to\n%s\n%s\n%s", before[i].meaning, after.meaning, first.Patch(f.dir), archive)
			}
		}
	})
}
