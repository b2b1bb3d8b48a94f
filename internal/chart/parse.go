package chart

import (
	"slices"
	"sync"

	"github.com/chartlint/chartlint/internal/syntax"
)

// parse gives a tree to each template that Helm parses, in the bundle and below it.
// A second goroutine works from the other end, since one chart is often all that a run has.
func (l *Loader) parse(b *bundle) {
	work := l.planParses(nil, b, false)
	var helper sync.WaitGroup
	helper.Go(func() {
		defer func() { _ = recover() }() // the same panic reaches the caller, when it gets to that template
		for _, parse := range slices.Backward(work) {
			parse()
		}
	})
	for _, parse := range work {
		parse()
	}
	helper.Wait()
}

func (l *Loader) planParses(work []func(), b *bundle, isDependency bool) []func() {
	parsed := b.templates[:0]
	for _, t := range b.templates {
		if b.IsLibrary() && !t.IsPartial() {
			b.Unrendered = append(b.Unrendered, t.File)
			continue
		}
		parsed = append(parsed, t)
		t := &parsed[len(parsed)-1]
		work = append(work, sync.OnceFunc(func() {
			switch {
			case l.KeepTrees:
				t.Tree = l.trees.latest(t.File)
			case b.IsLibrary() && isDependency:
				t.Tree = l.trees.shared(t.File.Text)
			default:
				t.Tree = syntax.Parse(t.File.Text)
			}
			t.File.Text = t.Tree.Text // equal, and this way only one copy stays alive
		}))
	}
	b.templates = parsed
	for _, sub := range b.subs {
		work = l.planParses(work, sub, true)
	}
	return work
}
