package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

const (
	// HasAPI is the Func of a call of .Capabilities.APIVersions.Has.
	HasAPI      = ".Capabilities.APIVersions.Has"
	versionName = ".Capabilities.KubeVersion.Version"
	minorName   = ".Capabilities.KubeVersion.Minor"

	// oldestMinor is the oldest Kubernetes that Helm 3 ever supported.
	oldestMinor = 13
)

// versionsFor returns the versions that the options and the chart's kubeVersion allow.
func versionsFor(c *chart.Chart, helm int, options Options) sym.Versions {
	k := sym.Versions{Latest: options.NewestMinor}
	if target, err := chartutil.ParseKubeVersion(options.KubeVersion); err == nil {
		minor, _ := strconv.Atoi(target.Minor)
		k.Usual = min(minor, 999)
		k.Oldest, k.Newest, k.Target = k.Usual, k.Usual, target.Version
		if helm != 3 { // which drops a vendor's suffix from --kube-version
			k.Target = "v" + strings.TrimPrefix(options.KubeVersion, "v")
		}
		return k
	}
	k.Oldest, k.Newest = oldestMinor, options.NewestMinor
	if allowed, err := semver.NewConstraint(c.Meta.KubeVersion); err == nil {
		var minors []int
		for minor := oldestMinor; minor <= options.NewestMinor; minor++ {
			if allowed.Check(versionOf(minor, 0)) || allowed.Check(versionOf(minor, 99)) {
				minors = append(minors, minor)
			}
		}
		if minors != nil {
			k.Oldest, k.Newest = minors[0], minors[len(minors)-1]
		}
	}
	k.Usual = k.Newest
	return k
}

func versionOf(minor, patch int) *semver.Version {
	return semver.New(1, uint64(minor), uint64(patch), "", "")
}

func (e *interp) buildCapabilities() *sym.Value {
	about := func(name string, sample string) *sym.Value {
		v := e.Part(name, values.String, sample)
		v.Traits |= sym.KubeVersion
		return v
	}
	text := cmp.Or(e.Kube.Target, fmt.Sprintf("v1.%d.0", e.Kube.Usual))
	version, plain := about(versionName, text), about(versionName, text)
	if end := strings.IndexAny(text, "-+"); end >= 0 {
		plain = about(".Capabilities.KubeVersion.String", text[:end])
	}
	return e.Typed(e.Object(sym.CapabilitiesName, values.Object,
		sym.Field{Key: "KubeVersion", Value: e.Object(".Capabilities.KubeVersion", values.Object,
			sym.Field{Key: "Version", Value: version}, sym.Field{Key: "GitVersion", Value: version}, sym.Field{Key: "String", Value: plain},
			sym.Field{Key: "Major", Value: e.Constant("1")},
			sym.Field{Key: "Minor", Value: about(minorName, strconv.Itoa(e.Kube.Usual))})},
		sym.Field{Key: "APIVersions", Value: e.Part(sym.APIVersionsName, values.List)},
		sym.Field{Key: "HelmVersion", Value: e.Opaque(values.Object)},
		sym.Field{Key: "Copy", Value: e.Opaque(values.Object)}), sym.Struct)
}

// hasAPI models .Capabilities.APIVersions.Has as helm template answers it. That a
// cluster also serves some other API is invited; that it lacks one of these is a guess.
func (e *interp) hasAPI(arg *sym.Value) *sym.Value {
	api, ok := arg.Str()
	if !ok || api == "" {
		unknown := e.Result(HasAPI, values.Bool, arg)
		unknown.Traits |= sym.KubeVersion
		return unknown
	}
	has, asked := e.apis[api]
	if !asked {
		switch {
		case slices.Contains(e.options.APIVersions, api):
			has = e.NewServed(api, true, cond.Never)
		case chartutil.DefaultVersionSet.Has(api):
			has = e.NewServed(api, true, cond.Guess)
		default:
			has = e.NewServed(api, false, cond.Change)
		}
		e.apis[api] = has
	}
	return e.Boolean(has)
}

// isVersion reports whether the value is the cluster's version, perhaps with a vendor's suffix cut off.
func (e *interp) isVersion(v *sym.Value) bool {
	if !v.Has(sym.KubeVersion) {
		return false
	}
	value, _ := e.Default(v)
	text, _ := value.(string)
	return strings.HasPrefix(strings.TrimPrefix(text, "v"), fmt.Sprintf("1.%d", e.Kube.Usual))
}

// isMinor reports whether the value is the cluster's minor version as a number.
func isMinor(v *sym.Value) bool {
	if v.Form != sym.Unknown || v.Kinds != values.Int || len(v.Args) != 1 {
		return false
	}
	v = v.Args[0].Bare().Original()
	return v.Form == sym.Builtin && v.Name == minorName
}

func (e *interp) semverCompare(constraint, version *sym.Value) *sym.Value {
	text, ok := e.FixedText(constraint)
	if !ok || !version.Has(sym.KubeVersion) {
		return nil
	}
	e.Consume(version)
	holds := cond.False
	for _, c := range e.Cases(version) {
		passes, known := e.versionMeets(text, c.Value)
		if !known {
			unknown := e.Result("semverCompare", values.Bool, constraint, c.Value)
			unknown.Traits |= sym.KubeVersion
			passes = e.Guess(unknown)
		}
		holds = e.Conds.Or(holds, e.Conds.And(c.When, passes))
	}
	return e.Boolean(holds)
}

// versionMeets is the condition that a version meets a constraint, if the version is the cluster's and both parse.
func (e *interp) versionMeets(constraint string, version *sym.Value) (holds cond.Cond, known bool) {
	if !e.isVersion(version) {
		return cond.False, false
	}
	if holds, known = e.constraints[constraint]; known {
		return holds, true
	}
	wanted, err := semver.NewConstraint(constraint)
	switch {
	case err != nil:
		return cond.False, false
	case e.Kube.Target != "":
		// The template may have cut the suffix off, which otherwise makes the version a pre-release.
		text, _ := e.Default(version)
		target, err := semver.NewVersion(fmt.Sprint(text))
		return cond.Of(err == nil && wanted.Check(target)), err == nil
	}
	e.constraints[constraint] = e.KubeIs(func(minor int) bool { return wanted.Check(versionOf(minor, 0)) })
	return e.constraints[constraint], true
}
