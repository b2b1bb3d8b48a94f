package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

const (
	// HasAPI is the Func of a call of .Capabilities.APIVersions.Has.
	HasAPI          = ".Capabilities.APIVersions.Has"
	apiVersionsName = ".Capabilities.APIVersions"
	versionName     = ".Capabilities.KubeVersion.Version"
	minorName       = ".Capabilities.KubeVersion.Minor"

	// oldestMinor is the oldest Kubernetes that Helm 3 ever supported.
	oldestMinor = 13
)

// cluster is what is known of the target cluster. Versions are told apart by their minor.
type cluster struct {
	// usual is the version under the defaults: the target, or the newest that the chart allows.
	usual, oldest, newest int
	// latest is the newest version that there is.
	latest      int
	minors      ladder
	apis        map[string]cond.Cond
	constraints map[string]cond.Cond
}

func newCluster(c *chart.Chart, options Options) cluster {
	k := cluster{latest: options.NewestMinor, apis: map[string]cond.Cond{}, constraints: map[string]cond.Cond{}}
	if target, err := semver.NewVersion(options.KubeVersion); err == nil {
		k.usual = int(min(target.Minor(), 999))
		k.oldest, k.newest = k.usual, k.usual
		return k
	}
	k.oldest, k.newest = oldestMinor, options.NewestMinor
	if allowed, err := semver.NewConstraint(c.Meta.KubeVersion); err == nil {
		var minors []int
		for minor := oldestMinor; minor <= options.NewestMinor; minor++ {
			if allowed.Check(versionOf(minor, 0)) || allowed.Check(versionOf(minor, 99)) {
				minors = append(minors, minor)
			}
		}
		if minors != nil {
			k.oldest, k.newest = minors[0], minors[len(minors)-1]
		}
	}
	k.usual = k.newest
	return k
}

func versionOf(minor, patch int) *semver.Version {
	return semver.New(1, uint64(minor), uint64(patch), "", "")
}

// KubeAtLeast returns the condition that the cluster runs Kubernetes 1.minor or later.
func (f *Facts) KubeAtLeast(minor int) cond.Cond {
	k := &f.cluster
	if minor <= k.oldest || minor > k.newest {
		return cond.Of(minor <= k.oldest)
	}
	return f.climb(&k.minors, minor, func() cond.Cond {
		return f.atom(subject{version: true}, true, cond.Change)
	})
}

// minorIs is the condition that the cluster's minor version passes a test.
func (e *interp) minorIs(passes func(minor int) bool) cond.Cond {
	holds, from := cond.False, -1
	for minor := e.cluster.oldest; minor <= e.cluster.newest+1; minor++ {
		switch ok := minor <= e.cluster.newest && passes(minor); {
		case ok && from < 0:
			from = minor
		case !ok && from >= 0:
			holds, from = e.Conds.Or(holds, e.Conds.And(e.KubeAtLeast(from), e.KubeAtLeast(minor).Not())), -1
		}
	}
	return holds
}

func (e *interp) buildCapabilities() *Value {
	about := func(name string, sample string) *Value {
		v := e.builtin(name, values.String, sample)
		v.Traits |= KubeVersion
		return v
	}
	version := about(versionName, fmt.Sprintf("v1.%d.0", e.cluster.usual))
	return e.object(CapabilitiesName, values.Object,
		field{"KubeVersion", e.object(".Capabilities.KubeVersion", values.Object,
			field{"Version", version}, field{"GitVersion", version}, field{"String", version},
			field{"Major", e.constant("1")},
			field{"Minor", about(minorName, strconv.Itoa(e.cluster.usual))})},
		field{"APIVersions", e.builtin(apiVersionsName, values.List)},
		field{"HelmVersion", e.opaque(values.Object)},
		field{"Copy", e.opaque(values.Object)})
}

// CapabilitiesName is the Name of .Capabilities.
const CapabilitiesName = ".Capabilities"

// hasAPI models .Capabilities.APIVersions.Has as helm template answers it. That a
// cluster also serves some other API is invited; that it lacks one of these is a guess.
func (e *interp) hasAPI(arg *Value) *Value {
	api, ok := arg.Str()
	if !ok || api == "" {
		unknown := e.result(HasAPI, values.Bool, arg)
		unknown.Traits |= KubeVersion
		return unknown
	}
	has, asked := e.cluster.apis[api]
	if !asked {
		switch {
		case slices.Contains(e.options.APIVersions, api):
			has = e.atom(subject{api: api}, true, cond.Never)
		case chartutil.DefaultVersionSet.Has(api):
			has = e.atom(subject{api: api}, true, cond.Guess)
		default:
			has = e.atom(subject{api: api}, false, cond.Change)
		}
		e.cluster.apis[api] = has
	}
	return e.test(has)
}

// isVersion reports whether the value is the cluster's version, perhaps with a vendor's suffix cut off.
func (e *interp) isVersion(v *Value) bool {
	if !v.Has(KubeVersion) {
		return false
	}
	value, _ := e.Default(v)
	text, _ := value.(string)
	return strings.HasPrefix(strings.TrimPrefix(text, "v"), fmt.Sprintf("1.%d", e.cluster.usual))
}

// isMinor reports whether the value is the cluster's minor version as a number.
func isMinor(v *Value) bool {
	if v.Form != Unknown || v.Kinds != values.Int || len(v.Args) != 1 {
		return false
	}
	v = v.Args[0].Bare().Original()
	return v.Form == Builtin && v.Name == minorName
}

func (e *interp) semverCompare(constraint, version *Value) *Value {
	text, ok := e.FixedText(constraint)
	if !ok || !version.Has(KubeVersion) {
		return nil
	}
	e.consume(version)
	holds := cond.False
	for _, c := range e.Cases(version) {
		passes, asked := e.cluster.constraints[text]
		if !e.isVersion(c.Value) {
			unknown := e.result("semverCompare", values.Bool, constraint, c.Value)
			unknown.Traits |= KubeVersion
			passes = e.guess(unknown)
		} else if !asked {
			wanted, err := semver.NewConstraint(text)
			if err != nil {
				return nil
			}
			passes = e.minorIs(func(minor int) bool { return wanted.Check(versionOf(minor, 0)) })
			e.cluster.constraints[text] = passes
		}
		holds = e.Conds.Or(holds, e.Conds.And(c.When, passes))
	}
	return e.test(holds)
}
