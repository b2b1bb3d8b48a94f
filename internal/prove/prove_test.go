package prove

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestMain(m *testing.M) {
	if IsChild() {
		Child()
	}
	os.Exit(m.Run())
}

// writtenClaim is an entry of the file named claims in a test's archive.
type writtenClaim struct {
	Name  string
	Stage lint.Stage
	// At is the text of the place, which is the first such in File. Both files are paths from the chart's root.
	At, File, Template string
	Witnesses          []reach.Witness
	Path               []string
	Expect             string
	Misreading         string
	// In is the file of a ConfigMap that has the fault.
	In string
	// Refusal is "unknown", "missing" or "unsupported" for a claim about one field.
	Refusal string
	// Want is the verdict, then the stage if it is another. Observed is part of the message.
	Want, Observed string
	Args           []string
}

// writeChart unpacks an archive as a chart named demo, and returns its claims.
func writeChart(t testing.TB, archive *txtar.Archive) (string, []writtenClaim) {
	t.Helper()
	var claims []writtenClaim
	for _, f := range archive.Files {
		if f.Name == "claims" {
			charttest.Must(t, yaml.UnmarshalStrict(f.Data, &claims))
		}
	}
	return charttest.WriteFiles(t, archive.Files), claims
}

func findingsOf(t testing.TB, dir string, claims []writtenClaim) []lint.Finding {
	t.Helper()
	c := charttest.Load(t, dir)
	findings := make([]lint.Finding, len(claims))
	for i, w := range claims {
		if w.Template == "" {
			w.Template = w.File
		}
		if w.Witnesses == nil {
			w.Witnesses = []reach.Witness{{}}
		}
		file := c.Values
		for _, each := range c.All() {
			for _, template := range each.Templates {
				if template.Name == "demo/"+w.File {
					file = template.File
				}
			}
		}
		if file == nil || !strings.Contains(file.Text, w.At) {
			t.Fatalf("%s: %s lacks %q", w.Name, w.File, w.At)
		}
		start := strings.Index(file.Text, w.At)
		span := file.Span(start, start+len(w.At))
		findings[i] = lint.Finding{Span: span, Claim: &lint.Claim{
			Stage: w.Stage, Witnesses: w.Witnesses, Template: "demo/" + w.Template, Place: span, Path: w.Path, Expect: w.Expect,
			Misreading: map[string]lint.Misreading{"outside": lint.Outside, "folded": lint.Folded, "joined": lint.Joined}[w.Misreading], File: w.In,
			Refusal: map[string]apiserver.Cause{"unknown": apiserver.UnknownField, "missing": apiserver.Missing, "unsupported": apiserver.Unsupported}[w.Refusal],
		}}
	}
	return findings
}

func check(t *testing.T, p *Prover, dir string, claims []writtenClaim) {
	t.Helper()
	findings := findingsOf(t, dir, claims)
	if err := p.Prove(t.Context(), dir, findings); err != nil {
		t.Fatal(err)
	}
	for i, w := range claims {
		proof := findings[i].Proof
		got := string(proof.Verdict)
		if proof.Stage != w.Stage {
			got += " " + string(proof.Stage)
		}
		if got != w.Want || !strings.Contains(proof.Observed, w.Observed) || w.Args != nil && !slices.Equal(proof.Args, w.Args) {
			t.Errorf("%s: got %s (%s) with %v, want %s (%s)", w.Name, got, proof.Observed, proof.Args, w.Want, w.Observed)
		}
	}
}

func readArchive(t *testing.T, path string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestVerdicts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		for name, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				archive := readArchive(t, path)
				for i, f := range archive.Files {
					archive.Files[i].Data = []byte(strings.ReplaceAll(string(f.Data), "\n", newline))
				}
				dir, claims := writeChart(t, archive)
				check(t, &Prover{}, dir, claims)
			})
		}
	}
}

func TestPackagedDependencies(t *testing.T) {
	dir, claims := writeChart(t, readArchive(t, "testdata/release.txtar"))
	for _, name := range []string{"db", "lib"} {
		unpacked := filepath.Join(dir, "charts", name)
		sub, err := loader.Load(unpacked)
		if err != nil {
			t.Fatal(err)
		}
		_, err = chartutil.Save(sub, filepath.Dir(unpacked))
		if err = errors.Join(err, os.RemoveAll(unpacked)); err != nil {
			t.Fatal(err)
		}
	}
	check(t, &Prover{}, dir, claims)
}

// checkRunaway proves a claim on a template that never ends, and then one that needs a new child.
func checkRunaway(t *testing.T, p *Prover, template, observed string) {
	t.Helper()
	dir := charttest.Write(t, "-- templates/a.yaml --\n"+template+"\n-- templates/b.yaml --\n{{ .Values.a.b }}\n")
	check(t, p, dir, []writtenClaim{
		{Name: template, Stage: lint.StageRender, File: "templates/a.yaml", At: "{{", Want: "unproven", Observed: observed},
		{Name: "the next", Stage: lint.StageRender, File: "templates/b.yaml", At: ".Values.a.b", Want: "confirmed"},
	})
}

func TestEndlessLoop(t *testing.T) {
	const loop = `{{ $n := until 9999 }}{{ range $n }}{{ range $n }}{{ range $n }}{{ end }}{{ end }}{{ end }}`
	checkRunaway(t, &Prover{Timeout: 3 * time.Second}, loop, "more than 3s")
}

func TestEndlessAllocation(t *testing.T) {
	for _, template := range []string{
		`{{ $s := "ab" }}{{ range until 99 }}{{ $s = print $s $s }}{{ end }}`,
		`{{ nindent 1000000000 "a" }}`,
		`{{ $m := dict }}{{ $_ := set $m "self" $m }}{{ $m }}`,
	} {
		checkRunaway(t, &Prover{Memory: 128 << 20, Timeout: time.Minute}, template, "more than 128 MiB")
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	dir := charttest.Write(t, `-- templates/a.yaml --
{{ range until 7000 }}{{ $_ := repeat 100000 "a" }}{{ end }}{{ .Values.a.b }}`)
	check(t, &Prover{Memory: 512 << 20, Timeout: time.Minute}, dir, []writtenClaim{
		{Name: "700 MB in all", Stage: lint.StageRender, File: "templates/a.yaml", At: ".Values.a.b", Want: "confirmed"},
	})
}

func TestSchemaReferencesAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the reference was fetched") }))
	defer server.Close()
	local := filepath.Join(t.TempDir(), "refuse.json")
	if err := os.WriteFile(local, []byte("false"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, reference := range []string{server.URL + "/schema.json", "file://" + filepath.ToSlash(local)} {
		dir := charttest.Write(t, `-- values.schema.json --
{"$ref": "`+reference+`"}
-- templates/a.yaml --
{{ .Values.a.b }}`)
		check(t, &Prover{}, dir, []writtenClaim{
			{Name: reference, Stage: lint.StageRender, File: "templates/a.yaml", At: ".Values.a.b", Want: "unproven", Observed: "another document"},
		})
	}
}

func TestProgressAndCancellation(t *testing.T) {
	dir, claims := writeChart(t, readArchive(t, "testdata/render.txtar"))
	findings := append(findingsOf(t, dir, claims[:3]), lint.Finding{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	proved := 0
	p := &Prover{Progress: func() {
		proved++
		cancel()
	}}
	if err := p.Prove(ctx, dir, findings); !errors.Is(err, context.Canceled) || proved != 1 {
		t.Errorf("got %v after %d proofs", err, proved)
	}
	if findings[2].Proof.Verdict != lint.Unproven || findings[3].Proof != nil {
		t.Errorf("got %+v for an untried claim, and %+v without one", findings[2].Proof, findings[3].Proof)
	}
}

func TestChangedFileIsUnproven(t *testing.T) {
	dir := charttest.Write(t, "-- templates/a.yaml --\n{{ .Values.a.b }}")
	findings := findingsOf(t, dir, []writtenClaim{{Stage: lint.StageRender, File: "templates/a.yaml", At: ".Values.a.b"}})
	err := os.WriteFile(filepath.Join(dir, "templates/a.yaml"), []byte("# changed"), 0o644)
	if err = errors.Join(err, new(Prover).Prove(t.Context(), dir, findings)); err != nil {
		t.Fatal(err)
	}
	if got := findings[0].Proof; got.Verdict != lint.Unproven {
		t.Errorf("got %+v", got)
	}
}
