package fix

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/rules/lint"
)

// round is a set of fixes that can be made at once.
type round struct {
	files *fileSet
	edits map[*file][]edit
	made  []lint.Finding
}

// applyRound makes as many of the findings' fixes as go together, and returns those findings.
func applyRound(files *fileSet, findings []lint.Finding) []lint.Finding {
	r := round{files: files, edits: map[*file][]edit{}}
	for len(findings) > 0 {
		end := 1
		for end < len(findings) && findings[end].Span.File == findings[0].Span.File {
			end++
		}
		r.admit(findings[:end])
		findings = findings[end:]
	}
	for _, f := range r.made {
		first := files.editable(f.Fix.Edits[0].Span.File)
		first.fixes++
		for _, e := range f.Fix.Edits {
			if other := files.editable(e.Span.File); other != first {
				first.partners, other.partners = append(first.partners, other), append(other.partners, first)
			}
		}
	}
	for f, edits := range r.edits {
		f.content, _ = apply(f.content, edits) // admit has tried it
	}
	return r.made
}

// admit adds the fixes that leave their files parsing. It tries them all at
// once and halves the list on failure, so a file is normally parsed once.
func (r *round) admit(findings []lint.Finding) {
	trial := map[*file][]edit{}
	var made []lint.Finding
	for _, f := range findings {
		fresh := r.freshEdits(f.Fix, trial)
		for target, edits := range fresh {
			trial[target] = append(r.planned(target, trial), edits...)
		}
		if len(fresh) > 0 {
			made = append(made, f)
		}
	}
	switch {
	case allParse(trial):
		maps.Copy(r.edits, trial)
		r.made = append(r.made, made...)
	case len(findings) > 1:
		r.admit(findings[:len(findings)/2])
		r.admit(findings[len(findings)/2:])
	}
}

// planned returns the edits of a file so far, those on trial included.
func (r *round) planned(f *file, trial map[*file][]edit) []edit {
	if edits, ok := trial[f]; ok {
		return edits
	}
	return r.edits[f]
}

// freshEdits returns what a fix adds to the planned edits. That is nothing
// when one of its edits cannot be made, or has to wait for another.
func (r *round) freshEdits(fix *lint.Fix, trial map[*file][]edit) map[*file][]edit {
	fresh := map[*file][]edit{}
	for _, wanted := range fix.Edits {
		target := r.files.editable(wanted.Span.File)
		if target == nil {
			return nil
		}
		e, planned := editOf(wanted), r.planned(target, trial)
		if e.text == wanted.Span.Text() || slices.Contains(planned, e) {
			continue
		}
		if slices.ContainsFunc(planned, e.collides) {
			return nil
		}
		fresh[target] = append(fresh[target], e)
	}
	return fresh
}

func allParse(edits map[*file][]edit) bool {
	for f, list := range edits {
		if after, err := apply(f.content, list); err != nil || !f.parsesAs(after) {
			return false
		}
	}
	return true
}
