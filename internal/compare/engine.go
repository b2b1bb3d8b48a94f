package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/prove"
)

// engine renders the two versions with Helm's engine. It starts no process until it is asked to.
// The two may render at once.
type engine struct {
	ctx       context.Context
	old, next version
}

// version is one side, with a renderer of its own so that its chart stays loaded.
type version struct {
	prove.Renderer
	release prove.Release
	// renders counts them, so that each draws other random text, as those of Helm do.
	renders byte
	// err is the first reason why a render could not be done.
	err error
}

// render is a release as Helm's engine makes it.
type render struct {
	*prove.Rendering
	*summary.Inventory
}

func newEngine(ctx context.Context, c *comparison) *engine {
	release := prove.Release{
		Namespace: c.Namespace, KubeVersion: cmp.Or(c.KubeVersion, fmt.Sprintf("1.%d.0", c.server.Minor)), APIVersions: c.APIVersions, Detail: true,
	}
	e := &engine{ctx: ctx}
	e.old.release, e.next.release = release, release
	e.old.release.Chart, e.next.release.Chart = c.old.Chart.Path, c.next.Chart.Path
	e.old.Charts, e.next.Charts = c.Charts, c.Charts
	return e
}

func (e *engine) err() error { return cmp.Or(e.old.err, e.next.err) }

func (e *engine) close() {
	e.old.Close()
	e.next.Close()
}

// install renders the old version as it is first installed. With some names it runs only those templates.
func (e *engine) install(s scenario, only ...string) render { return e.render(&e.old, s, false, only) }

// upgrade renders the upgrade to the new version.
func (e *engine) upgrade(s scenario, only ...string) render { return e.render(&e.next, s, true, only) }

// renew renders the new version as an upgrade, or as an install if only that works: with no cluster
// to look their secrets up in, many charts refuse every upgrade.
func (e *engine) renew(s scenario, only ...string) render {
	upgraded := e.upgrade(s, only...)
	if upgraded.refusal() != "" {
		if installed := e.render(&e.next, s, false, only); installed.refusal() == "" {
			return installed
		}
	}
	return upgraded
}

// control renders an upgrade to the old version itself. What goes wrong there, such as a
// random value or a lookup that finds no cluster, is not the new version's doing.
func (e *engine) control(s scenario, only ...string) render { return e.render(&e.old, s, true, only) }

func (e *engine) render(v *version, s scenario, upgrade bool, only []string) render {
	release := v.release
	release.Name, release.Values, release.Upgrade, release.Only = s.release, s.values, upgrade, only
	release.Seed = v.renders
	v.renders++
	out, err := v.Render(e.ctx, release)
	if err != nil {
		v.err, out = cmp.Or(v.err, fmt.Errorf("%s: %w", release.Chart, err)), &prove.Rendering{Refusal: err.Error()}
	}
	r := render{out, &summary.Inventory{}}
	for _, name := range slices.Sorted(maps.Keys(out.Files)) {
		if !chart.IsNotes(name) {
			for _, document := range prove.Documents(out.Files[name]) {
				r.Add(name, document, release.Namespace)
			}
		}
	}
	// What did not render may hold any object.
	if out.Refusal != "" || len(out.Unrendered) > 0 || slices.ContainsFunc(out.Failures, func(f prove.Failure) bool { return !f.Refused }) {
		r.Unread = append(r.Unread, summary.Unread{})
	}
	return r
}

// refusal returns the reason why the values are not taken, or "". A template that
// breaks for another reason, such as an absent dependency, leaves the others to be compared.
func (r render) refusal() string {
	if i := slices.IndexFunc(r.Failures, func(f prove.Failure) bool { return f.Refused }); i >= 0 {
		return r.Failures[i].Message
	}
	return r.Refusal
}

// failure returns the reason why Helm gives up, or "".
func (r render) failure() string {
	if len(r.Failures) > 0 {
		return r.Failures[0].Message
	}
	return r.Refusal
}
