// What comes of each kind of manifest is tested with the command, in its flux.txtar and argo.txtar.
package gitops

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/setting"
)

const webChart = "-- store/web/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.2.0}\n-- store/web/values.yaml --\n-- .git/HEAD --\n"

// find searches a file with some text, in a repository.
func find(t testing.TB, dir, text string) Found {
	loader := chart.NewLoader()
	loader.Store = chart.NewStore([]string{filepath.Join(dir, "store")})
	charttest.WriteFile(t, filepath.Join(dir, "apps", "app.yaml"), text)
	return Search{Loader: loader, Name: "demo", Namespace: "default"}.Find([]string{filepath.Join(dir, "apps")})
}

const withValues = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  source:
    repoURL: https://charts.example.com
    chart: web
    helm:
      values: |
        script: |
          run
        port: 80`

func TestAFileAsPeopleSaveIt(t *testing.T) {
	dir := charttest.Write(t, webChart)
	for _, text := range []string{withValues, "\ufeff" + strings.ReplaceAll("---\n"+withValues+"\n", "\n", "\r\n")} {
		found := find(t, dir, text)
		if len(found.Releases) != 1 {
			t.Fatalf("%q: %+v", text, found)
		}
		root, err := setting.Merge(found.Releases[0].Layers)
		charttest.Must(t, err)
		if port := root.Part("port"); port.Place().Text() != "port: 80" || root.Part("script").Value != "run\n" {
			t.Errorf("%q gives %v", text, root.Value)
		}
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	dir := charttest.Write(t, webChart)
	parameters := withValues + "\n      parameters:\n"
	for want, text := range map[string]string{
		"app.yaml:1: this document is too large":  withValues + strings.Repeat("\n", 500_001),
		"more than 10000 documents":               withValues + strings.Repeat("\n---", maxDocuments),
		"more than 500000 values":                 withValues + strings.Repeat("\n---\nkind: Secret\na: &a ["+strings.Repeat("1,", 2000)+"]\nb: ["+strings.Repeat("*a,", 50)+"]", 5),
		"app.yaml:1014: too large: the release s": parameters + strings.Repeat("      - {name: a, value: b}\n", maxAssignments+5),
		"app.yaml:14: too large: the release set": parameters + "      - {name: 'a[30000][30000]', value: b}\n",
	} {
		if found := find(t, dir, text); len(found.Errors) != 1 || len(found.Releases) > 0 || !strings.Contains(found.Errors[0].Error(), want) {
			t.Errorf("got %v, want %s", found.Errors, want)
		}
	}
}

func TestAPatchThatIsNotAppliedMaySupplyValues(t *testing.T) {
	const ofValues = "patch: '[{op: add, path: /spec/source/helm/valuesObject, value: {}}]'"
	dir := charttest.Write(t, webChart+"-- apps/ops.yaml --\n- {op: add, path: /spec/source/helm/values, value: ''}\n")
	for kustomization, want := range map[string]bool{
		"patches: [{target: {kind: Application}, " + ofValues + "}]":                                                                          true,
		"patches: [{target: {kind: Application, name: 'w.*'}, path: ops.yaml}]":                                                               true,
		"patches: [{patch: '{kind: Application, metadata: {name: web}, spec: {source: {helm: {values: a}}}}'}]":                               true,
		"apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec: {patches: [{target: {kind: Application}, " + ofValues + "}]}": true,
		"patches: [{target: {kind: Application, name: we}, " + ofValues + "}]":                                                                false,
		"patches: [{target: {kind: HelmRelease}, " + ofValues + "}]":                                                                          false,
		"patches: [{target: {kind: Application}, patch: '[{op: add, path: /spec/project, value: a}]'}]":                                       false,
	} {
		found := find(t, dir, withValues+"\n---\n"+kustomization)
		if len(found.Releases) != 1 || found.Releases[0].Incomplete != want || (found.Notices != nil) != want {
			t.Errorf("%s: %+v", kustomization, found)
		}
	}
}

func TestASecretThatHelmCannotReadIsNotShown(t *testing.T) {
	found := find(t, charttest.Write(t, webChart), `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
spec:
  chart: {spec: {chart: web, sourceRef: {}}}
  valuesFrom: [{kind: Secret, name: db, valuesKey: word, targetPath: word}]
---
{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {word: "a,hunter2"}}`)
	if len(found.Findings) != 1 || found.Findings[0].Span.From().Line != 2 || strings.Contains(found.Findings[0].Message, "hunter2") {
		t.Errorf("got %+v", found.Findings)
	}
}

func TestAValuesFileOutsideTheRepositoryIsNotRead(t *testing.T) {
	outer := charttest.Write(t, strings.ReplaceAll(webChart, "-- store", "-- repo/store")+"-- repo/.git/HEAD --\n-- outside.yaml --\na: 1\n")
	for _, name := range []string{"../../../outside.yaml", "/../outside.yaml", "$values/../outside.yaml"} {
		text := "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source: {repoURL: x, path: store/web, helm: {valueFiles: ['" + name + "']}}"
		found := find(t, filepath.Join(outer, "repo"), text)
		if len(found.Findings)+len(found.Notices) != 1 || len(found.Releases) > 0 && len(found.Releases[0].Layers) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

// FuzzManifests reads arbitrary manifests. Every place that comes of them must lie in its file.
func FuzzManifests(f *testing.F) {
	for _, name := range []string{"flux", "argo"} {
		data, err := os.ReadFile("../cli/testdata/" + name + ".txtar")
		charttest.Must(f, err)
		for _, file := range txtar.Parse(data).Files {
			f.Add(string(file.Data))
		}
	}
	dir := charttest.Write(f, webChart)
	f.Fuzz(func(t *testing.T, text string) {
		found := find(t, dir, text)
		for _, finding := range found.Findings {
			if charttest.CheckSpan(t, finding.Span); finding.Span.File == nil {
				t.Errorf("%s has no place", finding.Message)
			}
		}
		for _, r := range found.Releases {
			root, err := setting.Merge(r.Layers)
			if err != nil {
				continue
			}
			for n := range root.All() {
				if charttest.CheckSpan(t, n.Place()); n.Key.File == nil {
					t.Errorf("%s has no place", n)
				}
			}
		}
	})
}
