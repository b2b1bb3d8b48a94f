package rules_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/pflag"
	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/config"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// fixture is a chart in a temporary folder, with what its archive expects of it.
type fixture struct {
	dir     string
	options driver.Options
	overlay map[string][]byte

	want    []string
	fixed   []txtar.File
	witness []byte
}

func newFixture(t *testing.T, files []txtar.File) *fixture {
	t.Helper()
	f := &fixture{}
	var chartFiles []txtar.File
	var flags []string
	for _, file := range files {
		switch name, isFixed := strings.CutPrefix(file.Name, "fixed/"); {
		case isFixed:
			f.fixed = append(f.fixed, txtar.File{Name: name, Data: file.Data})
		case name == "want":
			f.want = strings.FieldsFunc(string(file.Data), func(r rune) bool { return r == '\n' })
		case name == "flags":
			flags = strings.Fields(string(file.Data))
		case name == "witness.yaml":
			f.witness = append([]byte{}, file.Data...)
		default:
			chartFiles = append(chartFiles, file)
		}
	}
	f.dir = charttest.WriteFiles(t, chartFiles)
	f.parseFlags(t, flags)
	return f
}

func (f *fixture) parseFlags(t *testing.T, args []string) {
	t.Helper()
	flags := pflag.NewFlagSet("flags", pflag.ContinueOnError)
	flags.IntVar(&f.options.Helm, "helm", 0, "")
	flags.StringVar(&f.options.KubeVersion, "kube-version", "", "")
	flags.StringSliceVar(&f.options.APIVersions, "api-versions", nil, "")
	flags.IntVar(&f.options.MaxNesting, "max-nesting", 0, "")
	var given values.Flags
	flags.StringSliceVarP(&given.Files, "values", "f", nil, "")
	flags.StringArrayVar(&given.Set, "set", nil, "")
	flags.StringArrayVar(&given.SetString, "set-string", nil, "")
	flags.StringArrayVar(&given.SetJSON, "set-json", nil, "")
	err := flags.Parse(args)
	if err != nil || flags.NArg() > 0 {
		t.Fatalf("flags %q: %v", args, err)
	}
	for i, name := range given.Files {
		given.Files[i] = filepath.Join(f.dir, name)
	}
	if len(given.Files)+len(given.Set)+len(given.SetString)+len(given.SetJSON) > 0 {
		if f.options.Given, err = values.ReadGiven(given); err != nil {
			t.Fatal(err)
		}
	}
}

func (f *fixture) load(t *testing.T) *chart.Chart {
	t.Helper()
	loader := chart.NewLoader()
	loader.Overlay = f.overlay
	c, err := loader.Load(f.dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (f *fixture) findings(t *testing.T, enabled []*lint.Rule) []lint.Finding {
	t.Helper()
	options := f.options
	options.Rules = enabled
	found, _, err := driver.Check(f.load(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// findingsOf runs the other default rules too, since one of them may speak for the same cause.
func (f *fixture) findingsOf(t *testing.T, rule *lint.Rule) []lint.Finding {
	t.Helper()
	if rule.Across != nil {
		return f.findingsAcross(t, rule)
	}
	enabled := rules.Defaults()
	if rule.Off {
		enabled = append(enabled, rule)
	}
	return slices.DeleteFunc(f.findings(t, enabled), func(got lint.Finding) bool { return got.Rule != rule.Name })
}

// findingsAcross lints together the charts that are in the folders of the fixture.
func (f *fixture) findingsAcross(t *testing.T, rule *lint.Rule) []lint.Finding {
	t.Helper()
	manifests, _ := filepath.Glob(filepath.Join(f.dir, "*", "Chart.yaml"))
	charts, errs := chart.Find(manifests)
	linter := driver.Linter{Flags: config.Config{Only: []*lint.Rule{rule}}}
	result := linter.Run(t.Context(), charts)
	if errs = append(errs, result.Errors...); len(errs) > 0 || len(charts) == 0 {
		t.Fatalf("%d charts in folders of their own: %v", len(charts), errs)
	}
	return result.Findings
}

// place returns FILE:LINE, from the chart's folder.
func (f *fixture) place(got lint.Finding) string {
	name := strings.TrimPrefix(got.Span.File.Path, f.dir+string(filepath.Separator))
	return filepath.ToSlash(name) + ":" + strconv.Itoa(got.Span.From().Line)
}

// helmFault returns what goes wrong when Helm renders the chart under the witness and its objects are decoded.
// Most charts here leave out fields that an object needs, so validation counts only where it is asked for.
func (f *fixture) helmFault(t *testing.T, validated bool) error {
	t.Helper()
	witness, err := chartutil.ReadValues(f.witness)
	if err != nil {
		t.Fatalf("witness.yaml: %v", err)
	}
	rendered, err := f.render(chartutil.CoalesceTables(witness, f.options.Given.Values()))
	if err != nil {
		return err
	}
	server := apiserver.Server{Schemas: kubetypes.NewSchemas(f.load(t)), ServerSide: f.options.Helm != 3}
	if version, err := semver.NewVersion(f.options.KubeVersion); err == nil {
		server.Minor = int(version.Minor())
	}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		for _, doc := range releaseutil.SplitManifests(rendered[name]) {
			if err := refusalOf(server, doc, validated); err != nil {
				return err
			}
		}
	}
	return nil
}

// refusalOf returns the parser's error for a document, or the first of the server's refusals that counts.
func refusalOf(server apiserver.Server, doc string, validated bool) error {
	refusals, err := server.Read([]byte(doc))
	for _, r := range refusals {
		if validated || r.PrecedesValidation() && r.Cause != apiserver.Unserved || r.Cause == apiserver.Missing && r.Path.String() == "spec.selector" {
			return errors.New(r.Message)
		}
	}
	return err
}

func (f *fixture) render(supplied chartutil.Values) (map[string]string, error) {
	c, err := chart.NewLoader().Helm(f.dir)
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(c, supplied); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, f.options.APIVersions)
	if version, err := chartutil.ParseKubeVersion(f.options.KubeVersion); err == nil {
		capabilities.KubeVersion = *version
	}
	release := chartutil.ReleaseOptions{Name: "rel", Namespace: "default", Revision: 1, IsInstall: true}
	root, err := chartutil.ToRenderValues(c, supplied, release, capabilities)
	if err != nil {
		return nil, err
	}
	return engine.Render(c, root)
}
