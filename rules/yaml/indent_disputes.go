package yaml

import (
	"cmp"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// dispute is a reported fault of indent that other lines may clash with too.
type dispute struct {
	// action is the action that is blamed. Where it is nil, a literal line disagrees with other, which may be the wrong one.
	action        *layout.Trail
	other         layout.Origin
	span, mistake source.Span
}

type disputes []dispute

// report reports a fault that is blamed on an action, or on its own line if that is nil. One that
// disagrees with a line which is already in dispute names the same mistake, and so joins that finding.
func (d *disputes) report(p *lint.Pass, f lint.Fault, shape *layout.Fault, action *layout.Trail) {
	for _, earlier := range *d {
		if earlier.takesIn(shape, action) {
			f.Follows, f.Mistake = earlier.span, earlier.mistake
			p.ReportFault(f)
			return
		}
	}
	opens := action == nil || shape.Cause == layout.Ragged || isClash(shape)
	if opens {
		f.Mistake = cmp.Or(f.Mistake, f.Span)
	}
	if p.ReportFault(f) && opens {
		*d = append(*d, dispute{action, shape.Other, f.Span, f.Mistake})
	}
}

func (d dispute) takesIn(shape *layout.Fault, action *layout.Trail) bool {
	if d.action == nil {
		return action == nil && shape.Cause == layout.Misaligned && shape.Other == d.other
	}
	return isClash(shape) && d.action != action && shape.Other.Trail.Within(d.action)
}

// isClash reports whether a fault is one of two lines that do not line up.
func isClash(shape *layout.Fault) bool {
	return shape.Cause == layout.Misaligned || shape.Cause == layout.UnderScalar || shape.Cause == layout.Folded
}
