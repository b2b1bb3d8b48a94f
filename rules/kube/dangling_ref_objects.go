package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkNamedObjects reports the references by name to other objects of the chart, and to their keys and ports.
func checkNamedObjects(p *lint.Pass, unparsed reach.Doubt) {
	type cause struct {
		in         *layout.Manifest
		name, part string
	}
	first := map[cause]source.Span{}
	unmet := p.Kube.Graph().Unmet()
	slices.SortStableFunc(unmet, func(a, b kube.Unmet) int {
		return cmp.Or(cmp.Compare(p.Flow.Conds.Cost(a.When), p.Flow.Conds.Cost(b.When)), strings.Compare(a.From.Manifest.Frame.Template.Name, b.From.Manifest.Frame.Template.Name))
	})
	for _, u := range unmet {
		f := p.InOutput(u.From.Manifest, u.When)
		p.PlaceOwn(&f, u.At.Parent.At)
		f.Severity = lint.Warning
		f.Doubt = cmp.Or(
			p.Reach.DoubtOfReference(u.When, u.Reached, u.Blatant),
			reach.DoubtOfDependency(u.From.Chart(), u.Name), p.Reach.DoubtOfOldCluster(u.When), unparsed)
		if u.Kind == "Secret" && u.Sometimes {
			f.Doubt = cmp.Or(f.Doubt, p.Reach.DoubtOfSecret(u.When))
		}
		f.Message, f.Help = describeUnmet(u)
		if at := u.At.At.Span(); u.Cause != refs.NoObject && !u.Sometimes && !strings.Contains(u.Meant, "<") && p.Chart.Owns(at) {
			f.Fix = lint.Respell(at.File.Line(at.From().Line), u.Part, u.Meant)
		}
		role := "the " + u.To.Kind + " is named here"
		if u.Cause == refs.NoObject && !u.Sometimes && u.Meant == "" && u.To.Kind == u.Kind {
			role = "nothing refers to this " + u.Kind
		}
		f.Relate(u.To.Name.At.Parent.At.Span(), role)
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Unmet: u.Cause, Path: u.At.Path()}
		if !strings.Contains(u.Name, "<") {
			f.Predicts.Expect = cmp.Or(u.Part, u.Name)
		}
		// One wrong name is one fault however many fields have it, and so is a template that is switched off.
		why := cause{u.To.Manifest, u.Name, u.Part}
		if u.Sometimes {
			why.name = ""
		}
		if f.Follows = first[why]; p.ReportFault(f) && f.Follows.File == nil {
			first[why] = f.Span
		}
	}
}

func describeUnmet(u kube.Unmet) (message, help string) {
	effect := ""
	if u.Need == refs.Start {
		effect = ", so the pod does not start"
	}
	switch {
	case u.Cause != refs.NoObject:
		what, part := "key", strconv.Quote(u.Part)
		if u.Cause == refs.NoPort {
			what = "port"
		}
		if _, err := strconv.Atoi(u.Part); err == nil {
			part = u.Part
		}
		message = fmt.Sprintf("the %s %q has no %s %s%s", u.Kind, u.Name, what, part, effect)
		switch {
		case u.Sometimes:
			return message, fmt.Sprintf("refer to the %s under the same condition that prints it", what)
		case u.Meant != "":
			return message, fmt.Sprintf("did you mean %s?", u.Meant)
		case u.Cause == refs.NoPort:
			return message, "use the port or the name of one of the Service's ports, not its targetPort"
		}
		return message, fmt.Sprintf("add the key to the %s, or use one that it has", u.Kind)
	case u.Sometimes:
		return fmt.Sprintf("the chart does not render the %s %q here%s", u.Kind, u.Name, effect),
			fmt.Sprintf("name the %s with one helper in both places, and refer to it only where it is rendered", u.Kind)
	case u.To.Kind != u.Kind:
		return fmt.Sprintf("the chart renders %q as a %s, not a %s", u.Name, u.To.Kind, u.Kind), "use the kind " + u.To.Kind
	case u.Meant == "":
		return fmt.Sprintf("the chart renders no %s named %q%s", u.Kind, u.Name, effect),
			"render it, or use the name of one that the chart has"
	}
	return fmt.Sprintf("the chart renders no %s named %q, but one named %q%s", u.Kind, u.Name, u.Meant, effect),
		fmt.Sprintf("name the %s with one helper in both places", u.Kind)
}
