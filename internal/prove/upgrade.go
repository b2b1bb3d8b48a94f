package prove

import (
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// findImmutable renders the target again as an upgrade to the next version, and looks for the API server's refusal
// to update the claim's field. It never refutes: a change may need another version than the next, or a later time.
func (t *trial) findImmutable(plain *output) answer {
	next := t.release.next(t.texts)
	rendered, err := job{release: next, targets: []*file{next.byName[t.target.fullName]}, detours: t.detours}.run()
	if err != nil {
		return unproven("the render of the upgrade stops: " + err.Error())
	}
	outcome := "the values do not print the object on both sides of an upgrade"
	server := apiserver.Server{Schemas: t.schemas}
	for _, d := range t.read(t.target, rendered[t.target.fullName]).documents {
		i := slices.IndexFunc(plain.documents, func(old document) bool { return old.head == d.head })
		if i < 0 {
			continue
		}
		before, oldErr := apiserver.Parse([]byte(plain.documents[i].text))
		after, err := apiserver.Parse([]byte(d.text))
		if oldErr != nil || err != nil || after == nil {
			continue
		}
		outcome = "the API server takes the upgrade to the next version"
		for _, r := range server.Update(before, after) {
			if r.Cause != apiserver.Immutable {
				outcome = "the API server refuses the object for another reason: " + r.Message
			}
			if path := r.Path.Keys(); r.Cause == apiserver.Immutable && slices.Equal(path[:min(len(path), len(t.claim.Path))], t.claim.Path) {
				return confirmed(lint.StageSchema, fmt.Sprintf("an upgrade to the next version changes %s of %s %q: %s", r.Path, d.Kind, d.Metadata.Name, r.Reason))
			}
		}
	}
	return unproven(outcome)
}

// next returns the release as its first upgrade, with a later version and appVersion for each chart.
func (r *release) next(texts map[*helmchart.File]*text) *release {
	c := cloneChart(r.chart)
	raiseVersions(c)
	top := maps.Clone(r.top)
	about := values.Copy(top["Release"].(map[string]any))
	about["Revision"], about["IsUpgrade"], about["IsInstall"] = 2, true, false
	top["Release"] = about
	return &release{newSelection(c, texts), r.invocation, top}
}

func raiseVersions(c *helmchart.Chart) {
	c.Metadata.Version = later(c.Metadata.Version)
	if c.Metadata.AppVersion != "" {
		c.Metadata.AppVersion = later(c.Metadata.AppVersion)
	}
	for _, sub := range c.Dependencies() {
		raiseVersions(sub)
	}
}

func later(version string) string {
	if parsed, err := semver.NewVersion(version); err == nil {
		return parsed.IncMajor().String()
	}
	return version + "1"
}
