package rules_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestMain(m *testing.M) {
	if prove.IsChild() {
		prove.Child()
	}
	os.Exit(m.Run())
}

// advice is an entry of testdata/advice.yaml: a fault, and the edit that a reader of its help would make.
type advice struct {
	// Help is part of the help of the Rule's finding.
	Rule, Help, Flags, Values string
	// The template is all of Template, or the Data of a ConfigMap, or the fields of a pod's Container.
	// With none of them the chart is the rule's wrong example.
	Template, Data, Container string
	// Edit holds pairs of a text and what takes its place, in the template or the values. Without it the finding's fix is applied.
	Edit []string
	// Prints is text that the render must hold afterwards.
	Prints string
}

func readAdvice(t *testing.T) (all []advice) {
	t.Helper()
	text, err := os.ReadFile("testdata/advice.yaml")
	charttest.Must(t, err)
	charttest.Must(t, yaml.UnmarshalStrict(text, &all))
	return all
}

func (a advice) files(edit ...string) []txtar.File {
	indent := func(text, margin string) string { return margin + strings.ReplaceAll(text, "\n", "\n"+margin) }
	template := a.Template
	if a.Data != "" {
		template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n" + indent(a.Data, "  ")
	} else if a.Container != "" {
		template = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: web\n      image: web:1\n" + indent(a.Container, "      ")
	}
	edited := strings.NewReplacer(edit...).Replace
	if template == "" {
		return txtar.Parse([]byte(edited(rules.Lookup(a.Rule).Wrong))).Files
	}
	return []txtar.File{
		{Name: "flags", Data: []byte(a.Flags)},
		{Name: "values.yaml", Data: []byte(edited(a.Values))},
		{Name: "templates/x.yaml", Data: []byte(edited(template))},
	}
}

// claims returns the findings of a rule that predict something of Helm.
func (f *fixture) claims(t *testing.T, rule *lint.Rule) []lint.Finding {
	t.Helper()
	f.options.Claims = true
	return slices.DeleteFunc(f.findingsOf(t, rule), func(got lint.Finding) bool { return got.Claim == nil })
}

// under returns the fixture with the values and the cluster of a witness.
func (f fixture) under(t *testing.T, w reach.Witness) *fixture {
	t.Helper()
	var err error
	f.witness, err = yaml.Marshal(w.Values)
	charttest.Must(t, err)
	if i := slices.Index(w.Args, "--kube-version"); i >= 0 {
		f.options.KubeVersion = w.Args[i+1]
	}
	return &f
}

// output returns all that Helm prints under the witness.
func (f *fixture) output(t *testing.T) string {
	t.Helper()
	witness, err := chartutil.ReadValues(f.witness)
	charttest.Must(t, err)
	rendered, _ := f.render(witness)
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		all.WriteString(rendered[name])
	}
	return all.String()
}

// shows returns what Helm does wrong under the witness, of the sort that a claim predicts, or "".
func (f *fixture) shows(t *testing.T, claim *lint.Claim) string {
	t.Helper()
	if claim.Unmet != 0 || claim.OnUpgrade || claim.Release != "" {
		return f.proved(t, *claim)
	}
	validated := claim.Refusal > apiserver.Unserved || slices.Equal(claim.Path, []string{"apiVersion"})
	if err := f.helmFault(t, validated); err != nil {
		return err.Error()
	}
	if claim.Stage == lint.StageOutput && claim.Expect != "" && strings.Contains(f.output(t), claim.Expect) {
		return "the output holds " + claim.Expect
	}
	return ""
}

// proved returns what the prover sees of a fault that takes more than one render of the test's release, at whatever place, or "".
func (f *fixture) proved(t *testing.T, claim lint.Claim) string {
	t.Helper()
	claim.Place = source.Span{}
	found := []lint.Finding{{Claim: &claim}}
	charttest.Must(t, new(prove.Prover).Prove(t.Context(), f.dir, found))
	if found[0].Proof.Verdict != lint.Confirmed {
		return ""
	}
	return found[0].Proof.Observed
}

// TestAdviceWorks sees each fault on Helm's engine, does as the finding says, and sees the fault go.
func TestAdviceWorks(t *testing.T) {
	t.Parallel()
	for _, a := range readAdvice(t) {
		t.Run(a.Rule+"/"+a.Help, func(t *testing.T) {
			t.Parallel()
			rule, f := rules.Lookup(a.Rule), newFixture(t, a.files())
			found := f.claims(t, rule)
			if len(found) != 1 || !strings.Contains(found[0].Help, a.Help) {
				t.Fatalf("want one finding with a claim and this help, got %q", describe(f.findings(t, rules.Defaults())))
			}
			claim := found[0].Claim
			// Text that is misread fails nothing, and shows in what the render lacks.
			i := slices.IndexFunc(claim.Witnesses, func(w reach.Witness) bool {
				return f.under(t, w).shows(t, claim) != "" || !strings.Contains(f.under(t, w).output(t), a.Prints)
			})
			if i < 0 {
				t.Fatalf("the fault does not show under %v", claim.Witnesses)
			}
			advised := newFixture(t, a.files(a.Edit...))
			if a.Edit == nil {
				applyFixes(t, rule, advised)
			}
			after := advised.under(t, claim.Witnesses[i])
			if strings.Contains(a.Prints, claim.Expect) {
				claim.Expect = "" // the wrong text is part of the right one
			}
			if wrong := after.shows(t, claim); wrong != "" || !strings.Contains(after.output(t), a.Prints) {
				t.Errorf("after the advice %s\n%s", cmp.Or(wrong, "the output lacks "+a.Prints), after.output(t))
			}
			if left := inTemplates(advised.findings(t, rules.Defaults())); len(left) > 0 {
				t.Errorf("after the advice: %q", describe(left))
			}
		})
	}
}

func describe(found []lint.Finding) (all []string) {
	for _, f := range found {
		all = append(all, fmt.Sprintf("%s: %s", f.Rule, words(f)))
	}
	return all
}

// A rule that advises on a fault which the engine can show has an entry in testdata/advice.yaml.
func TestAdviceIsTested(t *testing.T) {
	t.Parallel()
	all := readAdvice(t)
	for _, rule := range rules.All() {
		if rule.Check == nil || slices.ContainsFunc(all, func(a advice) bool { return a.Rule == rule.Name }) {
			continue
		}
		for _, got := range newFixture(t, txtar.Parse([]byte(rule.Wrong)).Files).claims(t, rule) {
			if got.Help != "" {
				t.Errorf("%s: no entry of testdata/advice.yaml follows the advice %q", rule.Name, got.Help)
			}
		}
	}
}
