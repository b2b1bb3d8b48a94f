package release

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
)

const (
	// maxRenders bounds the renders of one release under changed values.
	maxRenders = 1000
	// A render counts once more for each so many faults that it has, and all that again for each so many bytes of values.
	faultsPerRender = 10
	bytesPerRender  = 32 << 10
)

// outcome is one render, and all that is wrong with it.
type outcome struct {
	*prove.Rendering
	objects []object
	faults  []*fault
}

// probe identifies a render of a release by its changes and its templates.
type probe [sha256.Size]byte

func probeOf(changes setting.Changes, only []string, detail bool) probe {
	parts := make([]string, 0, len(changes))
	for n, value := range changes {
		parts = append(parts, fmt.Sprintf("%p %#v", n, value))
	}
	slices.Sort(parts)
	return sha256.Sum256(fmt.Append(nil, parts, only, detail))
}

// request returns the order to render the release under some values, which stand for all of root's.
func (c *check) request(given map[string]any) prove.Release {
	return prove.Release{
		Chart: c.Chart, Helm: c.options.Helm, Name: c.Name, Namespace: c.Namespace, Values: given, Bare: c.own != nil || c.Defaults == Replaced,
		KubeVersion: cmp.Or(c.KubeVersion, c.options.KubeVersion), APIVersions: slices.Concat(c.options.APIVersions, c.APIVersions),
	}
}

// outcomeOf renders some templates, or else all, under changed values. It returns nil when it may not, or cannot.
func (c *check) outcomeOf(changes setting.Changes, only ...string) *outcome {
	if c.stopped {
		return nil
	}
	return c.outcomeFor(changes, only, false)
}

// outcomeFor is outcomeOf with a choice of detail. It still returns what is known once no more renders are made.
func (c *check) outcomeFor(changes setting.Changes, only []string, detail bool) *outcome {
	key := probeOf(changes, only, detail)
	if known, ok := c.outcomes[key]; ok || c.stopped {
		return known
	}
	asked := c.request(c.root.Values(changes))
	asked.Only, asked.Detail = only, detail
	rendering, err := c.render(asked)
	if err == nil {
		text, _ := asked.Values.MarshalJSON() // The render has written them.
		c.outcomes[key] = c.inspect(rendering, only == nil)
		c.renders += (1 + len(c.outcomes[key].faults)/faultsPerRender) * (1 + len(text)/bytesPerRender)
	}
	if c.stopped = err != nil || c.renders > maxRenders; c.stopped {
		c.notify("the search for the keys at fault was cut short, so some findings may be missing or stand above their key")
	}
	return c.outcomes[key]
}

// inspect finds the faults of a render, which is whole when it has every template.
func (c *check) inspect(rendering *prove.Rendering, whole bool) *outcome {
	o := &outcome{Rendering: rendering}
	if rendering.Refusal != "" {
		o.faults = append(o.faults, c.refusedRelease(rendering.Refusal))
	}
	refused := map[string]bool{}
	for _, failure := range rendering.Failures {
		f := c.failed(failure)
		f.followsRefusal, o.faults = refused[f.template], append(o.faults, f)
		refused[f.template] = refused[f.template] || failure.Refused
	}
	for _, name := range slices.Sorted(maps.Keys(rendering.Files)) {
		if t := c.chart.templates[name]; t != nil && !t.IsNotes() {
			for _, f := range c.readOutput(o, t) {
				f.followsRefusal, o.faults = refused[name], append(o.faults, f)
			}
		}
	}
	if whole {
		isComplete := len(refused) == 0 && !o.hides("")
		o.faults = append(o.faults, c.betweenObjects(o.objects, isComplete)...)
	}
	return o
}

// hides reports whether a fault keeps some of a template's output, or for "" of any template's, from being seen.
func (o *outcome) hides(template string) bool {
	return slices.ContainsFunc(o.faults, func(f *fault) bool {
		return f.hides && (template == "" || f.template == "" || f.template == template)
	})
}
