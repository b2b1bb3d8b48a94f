package funcs

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/values"
)

// render runs a template in Helm's engine.
func render(text string, vals map[string]any) (string, error) {
	c := &chart.Chart{
		Metadata:  &chart.Metadata{Name: "c"},
		Templates: []*chart.File{{Name: "templates/t", Data: []byte(text)}},
	}
	out, err := engine.Render(c, chartutil.Values{"Values": chartutil.Values(vals)})
	return out["c/templates/t"], err
}

// renderCall has Helm call a function on values, and print the result through a filter.
func renderCall(name string, args []any, filter string) (string, error) {
	call, vals := name, map[string]any{}
	for i, arg := range args {
		key := "a" + strconv.Itoa(i)
		call += " .Values." + key
		vals[key] = arg
	}
	return render("{{ "+call+" | "+filter+" }}", vals)
}

// funcMapKeys returns the names in the FuncMap literals of a file that lies beside fn's source.
func funcMapKeys(t *testing.T, fn any, file string) []string {
	t.Helper()
	pc := reflect.ValueOf(fn).Pointer()
	beside, _ := runtime.FuncForPC(pc).FileLine(pc)
	if !filepath.IsAbs(beside) {
		t.Skip("built with -trimpath: the library's source cannot be found")
	}
	tree, err := parser.ParseFile(token.NewFileSet(), filepath.Join(filepath.Dir(beside), file), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for node := range ast.Preorder(tree) {
		if pair, ok := node.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.BasicLit); ok && key.Kind == token.STRING {
				names = append(names, strings.Trim(key.Value, `"`))
			}
		}
	}
	if len(names) < 10 {
		t.Fatalf("%s no longer lists the functions: found %v", file, names)
	}
	return names
}

func TestNamesAreHelms(t *testing.T) {
	names := slices.Concat(Names(), funcMapKeys(t, engine.Render, "funcs.go"), funcMapKeys(t, template.HTMLEscapeString, "funcs.go"))
	for name := range sprig.TxtFuncMap() {
		names = append(names, name)
	}
	for _, name := range names {
		_, err := render("{{ if false }}{{ "+name+" }}{{ end }}", nil)
		f := Lookup(name)
		if inHelm, known := err == nil, f != nil && f.Helm != 4; inHelm != known {
			t.Errorf("%s: in Helm 3 is %v, but the table says %v", name, inHelm, known)
		}
	}
}

func samples() []any {
	return []any{"1", 1, 1.5, true, []any{"b", "a"}, map[string]any{"1": "x"}, nil}
}

// suitable returns n arguments that the signature allows.
func suitable(f *Func, n int) []any {
	args := make([]any, n)
	for i := range args {
		if at := slices.IndexFunc(samples(), func(v any) bool { return f.ParamOf(i, n).Kinds.May(values.KindOf(v)) }); at >= 0 {
			args[i] = samples()[at]
		}
	}
	return args
}

// eachCall visits every cheap function of Helm 3 with each sample in each position.
func eachCall(visit func(f *Func, args []any, varied int)) {
	for _, name := range Names() {
		f := Lookup(name)
		if f.Helm == 4 || strings.HasPrefix(name, "gen") || slices.Contains([]string{"bcrypt", "htpasswd", "derivePassword"}, name) {
			continue
		}
		n := max(len(f.Params), f.MinArgs())
		for i := range n {
			for _, sample := range samples() {
				args := suitable(f, n)
				args[i] = sample
				visit(f, args, i)
			}
		}
	}
}

func TestKindsAgreeWithHelm(t *testing.T) {
	// These fail on some arguments of a kind that they take: a zero divisor, a mismatched pair, bad text.
	byContent := strings.Fields(`div mod divf eq ne lt le gt ge index required fail include mustToDate
		buildCustomCert decryptAES randInt`)
	eachCall(func(f *Func, args []any, i int) {
		allowed := f.ParamOf(i, len(args)).Kinds.May(values.KindOf(args[i]))
		reachable := !slices.ContainsFunc(f.Params, func(p Param) bool { return p.Kinds == values.Object || p.Type == "uint32" })
		_, err := renderCall(f.Name, args, "kindOf")
		switch {
		case err == nil && !allowed:
			t.Errorf("%s %v works in Helm, but argument %d is refused", f.Name, args, i)
		case err != nil && allowed && reachable && !slices.Contains(byContent, f.Name):
			t.Errorf("%s %v is allowed, but Helm says: %v", f.Name, args, err)
		}
	})
}

func TestFoldAgreesWithHelm(t *testing.T) {
	folded := map[string]bool{}
	eachCall(func(f *Func, args []any, _ int) {
		got, ok := f.Fold(args)
		if !ok {
			return
		}
		folded[f.Name] = true
		want, err := renderCall(f.Name, args, `printf "%v"`)
		if err != nil || strings.ReplaceAll(fmt.Sprint(got), "<no value>", "") != want {
			t.Errorf("%s %v folds to %v, but Helm gives %q, %v", f.Name, args, got, want, err)
		}
		if !f.Result.May(values.KindOf(got)) {
			t.Errorf("%s %v gives %T, but its result is %v", f.Name, args, got, f.Result)
		}
	})
	for name := range strings.FieldsSeq(`print printf eq lt len index and toYaml toJson semverCompare regexFind
		regexReplaceAll regexSplit trunc replace contains toString int b64enc splitList split keys dig default`) {
		if !folded[name] {
			t.Errorf("%s never folded", name)
		}
	}
}

func TestAcceptsAgreesWithHelm(t *testing.T) {
	for name := range strings.FieldsSeq(`eq ne lt and or not len index slice printf print dig default trunc list now`) {
		f := Lookup(name)
		for n := range 5 {
			args := suitable(f, n)
			if name == "index" && n > 1 {
				args = []any{[]any{[]any{[]any{1}}}, 0, 0, 0}[:n]
			} else if name == "dig" && n > 3 {
				args[0] = "absent"
			}
			if _, err := renderCall(name, args, "kindOf"); (err == nil) != f.Accepts(n) {
				t.Errorf("%s with %d arguments: Accepts is %v, Helm says %v", name, n, f.Accepts(n), err)
			}
		}
	}
}

func TestNotesOnParamHold(t *testing.T) {
	for text, works := range map[string]bool{
		`indent 4.0 "a"`:                           true,
		`indent .Values.float "a"`:                 false,
		`indent (add 1 1) "a"`:                     false,
		`hasKey .Values "a"`:                       true,
		`dig "a" 1 .Values`:                        false,
		`hasKey .Values.absent "a"`:                false,
		`hasKey (.Values.absent) "a"`:              true,
		`.Values.absent | keys`:                    true,
		`$m := .Values.absent }}{{ hasKey $m "a"`:  true,
		`$m := .Values.absent }}{{ set $m "a" "b"`: false,
	} {
		if _, err := render("{{ "+text+" }}", map[string]any{"float": 4.0}); (err == nil) != works {
			t.Errorf("%s: want success %v, got %v", text, works, err)
		}
	}
}

func TestFoldRefuses(t *testing.T) {
	long := strings.Repeat("a", 20_000)
	cycle := map[string]any{}
	cycle["self"] = cycle
	for _, call := range [][]any{
		{"repeat", 1 << 30, "ab"}, {"nindent", 2_000_000_000, "a"}, {"indent", -1, "a"},
		{"until", 1 << 30}, {"untilStep", 0, 1 << 30, 1}, {"seq", -1 << 30},
		{"printf", "%999999d", 1}, {"printf", "%*d", 999999, 1}, {"printf", strings.Repeat("%[1]s", 99), long},
		{"replace", "", long, long}, {"regexReplaceAll", "", long, long}, {"wrapWith", 1, long, long},
		{"toYaml", cycle}, {"print", struct{}{}}, {"fromYaml", "a: &a [1]\nb: *a"},
		{"div", 1, 0}, {"regexFind", "(", "a"}, {"semverCompare", "?", "1"}, {"eq", 1, 1.0}, {"trunc", 1.0, "a"},
		{"now"}, {"randAlpha", 1}, {"getHostByName", "localhost"}, {"set", map[string]any{}, "a", 1},
		{"required", "why", 1}, {"tpl", "a", nil}, {"date", "2006", nil}, {"semver", "1.0.0"},
	} {
		if got, ok := Lookup(call[0].(string)).Fold(call[1:]); ok {
			t.Errorf("%s folded to %.40v", call[0], got)
		}
	}
}

func BenchmarkFold(b *testing.B) {
	for _, call := range [][]any{{"trunc", 63, "release-name"}, {"printf", "%s-%s", "a", "b"}, {"semverCompare", ">=1.19-0", "v1.30.0"}} {
		f := Lookup(call[0].(string))
		b.Run(f.Name, func(b *testing.B) {
			for b.Loop() {
				f.Fold(call[1:])
			}
		})
	}
}
