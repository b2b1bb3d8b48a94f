package chart

// planParses gives a Tree to each template that Helm parses, in the bundle and below it.
func (l *Loader) planParses(b *bundle, isDependency bool) {
	parsed := b.templates[:0]
	for _, t := range b.templates {
		switch {
		case b.IsLibrary() && !t.IsPartial():
			b.Unrendered = append(b.Unrendered, t.File)
			continue
		case l.KeepTrees:
			t.Tree = l.trees.latest(t.File)
		case b.IsLibrary() && isDependency:
			t.Tree = l.trees.shared(t.File.Text)
		default:
			t.Tree = Parsed(t.File.Text)
		}
		parsed = append(parsed, t)
	}
	b.templates = parsed
	for _, sub := range b.subs {
		l.planParses(sub, true)
	}
}
