package sym

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Indented returns a text after the call of indent or nindent at a site.
func (d *Domain) Indented(text *Value, function string, width int, site chart.Site) *Value {
	out := d.Wrap(Indent, text)
	out.Name, out.Width, out.Site = function, int32(width), site
	out.hash = combine(out.hash, uint64(width)<<4|uint64(len(function)))
	if out.Traits |= Markup; function == "nindent" {
		out.Traits |= Newline
	}
	return out
}

// Quoted returns a value between single or double quotes.
func (d *Domain) Quoted(v *Value, single bool) *Value {
	out := d.Wrap(Quote, v)
	if out.Name, out.Traits = "'", out.Traits|Markup; !single {
		out.Name, out.Traits, out.hash = `"`, out.Traits&^Newline, out.hash+1
	}
	return out
}

// Repeated returns what the loop at a site prints: first and then, where it has more entries and no break ends it, later.
func (d *Domain) Repeated(first, later *Value, site chart.Site, more, broken cond.Cond) *Value {
	out := d.node(Repeat, values.String, first, later)
	out.Traits |= Branching
	out.Site, out.Cond, out.hash = site, d.Conds.And(more, broken.Not()), combine(out.hash, uint64(more))
	return out
}

// Literal returns the text that a template spells out at a site.
func (d *Domain) Literal(site chart.Site, text string) *Value {
	v := d.node(Text, values.String)
	v.Site, v.Name, v.hash, v.Traits = site, text, d.hashOf(text), textTraits(text)|Literal
	if strings.HasSuffix(text, ":") {
		v.Traits |= Markup
	}
	return v
}

func textTraits(s string) Traits {
	switch {
	case strings.IndexByte(s, '\n') >= 0:
		return Newline | Markup
	case strings.ContainsAny(s, " \t#\"'[]{},|>&*!%@`"):
		return Markup
	}
	return 0
}

// Wrap returns a string made of one value. It hashes as that value where it changes nothing.
func (d *Domain) Wrap(form Form, inner *Value) *Value {
	v := d.node(form, values.String, inner)
	switch {
	case form != Print && form != Seq && form != Tpl:
	case inner.Kinds == values.String:
		v.hash = inner.hash
	default:
		v.hash = combine(uint64(Seq), inner.hash)
	}
	return v
}

// Concat returns the parts as one string.
func (d *Domain) Concat(parts []*Value) *Value {
	switch {
	case len(parts) == 0:
		return d.Empty
	case len(parts) > 1:
		return d.node(Seq, values.String, parts...)
	case parts[0].Kinds == values.String:
		return parts[0]
	}
	return d.Wrap(Seq, parts[0])
}

// HasLines reports whether a text has more than one line.
func HasLines(text string) bool { return strings.Contains(strings.TrimRight(text, "\n"), "\n") }

// Function returns the name of the function that makes a Quote, a YAML or a Trim of its Args.
func (v *Value) Function() string {
	switch {
	case v.Form == YAML:
		return "toYaml"
	case v.Form == Trim:
		return "trim"
	case v.Name == "'":
		return "squote"
	}
	return "quote"
}
