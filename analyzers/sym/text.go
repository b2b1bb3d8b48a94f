package sym

import (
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
