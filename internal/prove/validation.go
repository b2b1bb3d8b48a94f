package prove

import (
	"slices"
	"strconv"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/rules/lint"
)

// send gives a document to the API server's checks. The error is the parser's.
func (t *trial) send(o *output, d document) error {
	server := apiserver.Server{Schemas: t.schemas, ServerSide: true}
	if t.release.targeted {
		server.Minor, _ = strconv.Atoi(t.release.capabilities.KubeVersion.Minor)
	}
	refusals, err := server.Read([]byte(d.text))
	for _, r := range refusals {
		if _, _, removed := kubetypes.Removed(d.APIVersion, d.Kind); r.Cause == apiserver.Unserved && removed && !t.release.targeted {
			continue // some cluster that the chart allows may still have it
		}
		f := fault{
			stage: lint.StageSchema, document: d, at: o.extent(d, d.first+max(r.Line, 1)-1),
			path: r.Path.Keys(), message: r.Message, cause: r.Cause, value: r.Value,
		}
		// The object as a whole lacks its name or its selector. What is missing further in is missing from one mapping.
		if f.whole = r.Cause == apiserver.Unserved || r.Cause == apiserver.Missing && len(r.Path) <= 2; f.whole {
			f.at = d.lines
		}
		if o.refusals = append(o.refusals, f); r.PrecedesValidation() {
			o.faults = append(o.faults, f)
		}
	}
	return err
}

// findRefusal looks for the refusal that a claim names, of a field that its place prints. The answer is zero when it is not there.
func (t *trial) findRefusal(plain *output) answer {
	isClaimed := func(f fault) bool {
		return f.cause == t.claim.Refusal && slices.EqualFunc(t.claim.Path, f.path, func(want, got string) bool { return want == got || want == "*" })
	}
	if !slices.ContainsFunc(plain.refusals, isClaimed) {
		return t.findBeforeBreak(plain, isClaimed)
	}
	if t.hidesOutput() && slices.ContainsFunc(plain.refusals, func(f fault) bool { return isClaimed(f) && f.isOfLack() }) {
		return unproven("the render stops elsewhere, and the action that fails there may print what is lacking")
	}
	marked, marks := t.marked(plain)
	for _, f := range marked.refusals {
		// A place that prints nothing, or trims what follows, shows in the line after it.
		isPrinted := func(mark lines) bool { return f.at.overlaps(lines{mark.first, marked.following(mark.last, 1)}) }
		// The markers may have changed the output, and it is the plain one that must be at fault.
		if i := slices.IndexFunc(plain.refusals, f.isLike); i >= 0 && isClaimed(f) &&
			(slices.ContainsFunc(marks, isPrinted) || marks == nil && (t.place == nil || t.reaches(t.place))) {
			return confirmed(lint.StageSchema, plain.refusals[i].message)
		}
	}
	return unproven("the API server refuses such a field, but from another place")
}

// isOfLack reports whether more text in the object might take a refusal away: it is of a field that is missing or null, or of a whole mapping.
func (f fault) isOfLack() bool {
	_, isMapping := f.value.(map[string]any)
	return f.cause == apiserver.Missing || f.cause == apiserver.Invalid && (isMapping || f.value == nil)
}
