package prove

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxObserved is the most characters of a message that a proof keeps.
const maxObserved = 2000

// trial is one claim under one witness.
type trial struct {
	*session
	claim   request
	release *release
	target  *file
	// place is nil when the claim's is not in a template, such as text in values.yaml.
	place *place
	// detours take out the actions that fail before the place is reached.
	detours []detour
}

// prove tries each witness. One is enough to confirm, and it takes all of them to refute.
func (s *session) prove(r request) answer {
	if s.loadErr != nil {
		return unproven("Helm cannot load the chart: " + s.loadErr.Error())
	}
	verdict := unproven("no values were found that reach it")
	for i, w := range r.Witnesses {
		a := s.try(r, w)
		if a.Verdict == lint.Confirmed && s.restsOnFiller(r, w, a) {
			a.Verdict, a.Observed = lint.Unproven, "the render fails only on the text that stands in for a value: "+a.Observed
		}
		a.Witness, a.Observed = i, shorten(a.Observed)
		if a.Verdict == lint.Confirmed {
			return a
		}
		if i == 0 || verdict.Verdict == lint.Refuted && a.Verdict == lint.Unproven {
			verdict = a
		}
	}
	return verdict
}

func (s *session) try(r request, w reach.Witness) answer {
	rel, err := s.release(w)
	if err != nil {
		a := unproven(err.Error())
		a.Args = w.Args
		return a
	}
	t := &trial{session: s, claim: r, release: rel, target: rel.byName[r.Template]}
	if f := rel.find(r.Place); f != nil {
		t.place = newPlace(f.text, r.Place)
		if r.Template == "" {
			t.target = f
		}
	}
	a := t.judge()
	if len(t.detours) > 0 && a.Verdict == lint.Confirmed {
		a.Observed += " (after stepping over an earlier failure)"
	}
	a.Args = rel.args
	return a
}

func (t *trial) judge() answer {
	if t.target == nil {
		return unproven("Helm does not render the template with these values")
	}
	plain := t.plain()
	for first := plain.err; plain.err != nil; plain = t.plain() {
		if t.claim.Stage == lint.StageRender && t.isPredictedError(plain.err.Error()) {
			return confirmed(lint.StageRender, plain.err.Error())
		}
		if !t.stepOver(plain.err.Error()) {
			return unproven("the render stops elsewhere: " + first.Error())
		}
	}
	var a answer
	switch {
	case t.claim.Stage == lint.StageRender:
	case t.claim.Unmet != 0:
		a = t.findUnmet(plain)
	case t.claim.OnUpgrade:
		return t.findImmutable(plain)
	case t.claim.File != "":
		a = t.findInFile()
	case t.claim.Stage == lint.StageOutput:
		a = t.findText(plain)
	case t.claim.Expect == lint.DuplicateResource:
		return t.findDuplicate(plain)
	case t.claim.Refusal != 0:
		a = t.findRefusal(plain)
	default:
		if a = t.findFault(plain); a.Verdict == "" {
			a = t.findMisreading()
		}
	}
	if a.Verdict != "" {
		return a
	}
	return t.refute(plain)
}

// refute decides a claim whose fault did not show.
func (t *trial) refute(plain *output) answer {
	if len(t.detours) > 0 {
		return unproven("the render stops elsewhere, and nothing shows without the action that fails there")
	}
	if len(plain.faults) > 0 {
		return unproven("the output has another fault: " + plain.faults[0].message)
	}
	if t.claim.Stage == lint.StageSchema && !t.isChecked(plain) {
		return unproven("there is no schema to check the object against")
	}
	if t.place == nil || !t.reaches(t.place) {
		return unproven("the values do not reach it")
	}
	// A helper may have run for another caller than the one that is reported.
	if f := t.release.find(t.claim.Finding); f != nil && t.claim.Finding != t.claim.Place && !t.reaches(newPlace(f.text, t.claim.Finding)) {
		return unproven("the values do not reach it")
	}
	return answer{Verdict: lint.Refuted, Observed: "the place was reached and nothing went wrong"}
}

// isChecked reports whether decoding would have shown a fault at the claim's path.
func (t *trial) isChecked(o *output) bool {
	return len(t.claim.Path) > 0 && t.claim.Path[0] == "metadata" || !slices.ContainsFunc(o.documents, func(d document) bool {
		_, known := t.schemas.Lookup(d.APIVersion, d.Kind)
		return !known && d.Kind != ""
	})
}

func (t *trial) job(p *place) job {
	j := job{release: t.release, targets: []*file{t.target}, detours: t.detours}
	if p != nil {
		j.subject = p.text
	}
	return j
}

// plain renders the target as it is written.
func (t *trial) plain() *output {
	if t.template != t.target.fullName || len(t.renders) == maxCached {
		t.template = t.target.fullName
		clear(t.renders)
	}
	// A file that does not parse is left out unless the claim is about it, so such a claim shares no render.
	shared := t.detours == nil && (t.place == nil || t.place.text == t.target.text || t.claim.Stage != lint.StageRender)
	if o, ok := t.renders[t.release]; ok && shared {
		return o
	}
	j := t.job(t.place)
	if shared {
		j = t.job(nil)
	}
	rendered, err := j.run()
	o := &output{err: err}
	if err == nil {
		o = t.read(t.target, rendered[t.target.fullName])
	}
	if shared {
		t.renders[t.release] = o
	}
	return o
}

// marked renders the target again, and returns the lines of that output that the
// place printed. There are none when it did not run or its text did not get through.
func (t *trial) marked(plain *output) (*output, []lines) {
	text, marks := unmark(t.renderMarked())
	if marks == nil {
		return plain, nil
	}
	if text == strings.Join(plain.lines, "\n") {
		return plain, marks
	}
	return t.read(t.target, text), marks
}

// renderMarked returns the target's output with a marker on each side of what the place prints, or "" if there is none.
func (t *trial) renderMarked() string {
	if t.place == nil {
		return ""
	}
	j := t.job(t.place)
	j.edited = t.place.marked()
	rendered, err := j.run()
	if err != nil {
		return ""
	}
	return rendered[t.target.fullName]
}

func (t *trial) reaches(p *place) bool {
	j := t.job(p)
	j.edited = p.trapped()
	_, err := j.run()
	return err != nil && strings.HasPrefix(err.Error(), "execution error") && strings.HasSuffix(err.Error(), openMarker)
}

// shorten keeps both ends of a long message: Helm puts the place first and the cause last.
func shorten(message string) string {
	runes := []rune(message)
	if len(runes) <= maxObserved {
		return message
	}
	return string(runes[:maxObserved/2]) + " … " + string(runes[len(runes)-maxObserved/2:])
}
