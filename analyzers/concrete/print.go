package concrete

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Placeholder is printed for a value that is not known.
const Placeholder = "unknown-text"

// maxText bounds what one template prints. The rest counts as unknown.
const maxText = 4 << 20

// Output is what a template prints.
type Output struct {
	Text string
	// Unsure holds the parts of Text that may be otherwise: placeholders, and an arm of a branch that is not decided.
	Unsure []Range
	// Pieces says where the text comes from, if that was asked for. Literal text has a piece for each line.
	Pieces []Piece
}

// Range is a part of an Output's Text. End is exclusive.
type Range struct{ Start, End int }

// Piece is literal text, or a value that an action prints.
type Piece struct {
	Range
	At layout.Origin
	// Value is nil for literal text.
	Value *sym.Value
}

// IsSure reports whether all of a part of the text is known.
func (o *Output) IsSure(part Range) bool { return !slices.ContainsFunc(o.Unsure, part.Overlaps) }

// Overlaps reports whether two ranges share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// PrintOptions say how much work goes into an Output.
type PrintOptions struct {
	// Skips, unless nil, is asked before a value is worked out, with the text so far. True leaves the value out.
	Skips func(text []byte) bool
	// Trace asks for the Pieces.
	Trace bool
}

// Print returns the output of a root, which is empty if its chart is switched off.
func (r *Release) Print(root *flow.Frame, options PrintOptions) *Output {
	p := printer{Release: r, PrintOptions: options}
	if on, known := r.Holds(root.Enabled); on && known {
		p.print(root.Output, nil)
	} else if !known {
		p.doubt(func() { p.print(root.Output, nil) })
	}
	p.Text = string(p.text)
	return &p.Output
}

type printer struct {
	*Release
	PrintOptions
	Output
	text []byte
	// margin is the number of spaces that follow each line break.
	margin int
	// trimming is set until a trimmed text shows its first character.
	trimming bool
}

func (p *printer) print(v *sym.Value, trail *layout.Trail) {
	if p.steps++; p.steps > maxSteps || len(p.text) > maxText {
		p.Unsure = append(p.Unsure[:0], Range{0, len(p.text) + 1})
		return
	}
	switch v.Form {
	case sym.Text:
		p.literal(v, trail)
	case sym.Print:
		if p.Trace {
			trail = trail.Enter(v)
		}
		p.print(v.Args[0], trail)
	case sym.Seq:
		for _, part := range v.Args {
			p.print(part, trail)
		}
	case sym.Choice:
		p.branch(v, trail)
	case sym.Repeat:
		p.repeat(v, trail)
	case sym.Indent:
		p.indent(v, trail)
	case sym.Trim:
		p.trim(v, trail)
	case sym.Tpl:
		start := len(p.text)
		if p.print(v.Args[0], trail); bytes.Contains(p.text[start:], []byte("{{")) {
			p.Unsure = append(p.Unsure, Range{start, len(p.text)})
		}
	default:
		p.value(v, trail)
	}
}

// branch prints the arm that is taken, or the larger one where that is not known.
func (p *printer) branch(v *sym.Value, trail *layout.Trail) {
	holds, known := p.Holds(v.Cond)
	if !known {
		holds = v.Args[0].Size() >= v.Args[1].Size()
	}
	arm := v.Args[1]
	if holds {
		arm = v.Args[0]
	}
	if known {
		p.print(arm, trail)
	} else {
		p.doubt(func() { p.print(arm, trail) })
	}
}

func (p *printer) repeat(loop *sym.Value, trail *layout.Trail) {
	if !p.each(p.flow.Loops[loop], func(number int) bool {
		p.print(loop.Args[min(number, 1)], trail)
		goesOn, known := p.Holds(loop.Cond)
		return goesOn || !known
	}) {
		p.doubt(func() { p.print(loop.Args[0], trail) })
	}
}

// doubt marks what is printed as unsure. Where nothing is, the mark is on the character that comes next.
func (p *printer) doubt(work func()) {
	start := len(p.text)
	work()
	p.Unsure = append(p.Unsure, Range{start, max(len(p.text), start+1)})
}

func (p *printer) indent(v *sym.Value, trail *layout.Trail) {
	if v.Name == "nindent" {
		p.write("\n")
	}
	p.write(strings.Repeat(" ", int(v.Width)))
	if v.Name == "nindent" && p.Skips != nil && p.Skips(p.text) {
		return // Each of its lines starts at least this far in.
	}
	p.margin += int(v.Width)
	p.print(v.Args[0], trail)
	p.margin -= int(v.Width)
}

func (p *printer) trim(v *sym.Value, trail *layout.Trail) {
	start, wasTrimming := len(p.text), p.trimming
	p.trimming = true
	p.print(v.Args[0], trail)
	p.trimming = p.trimming && wasTrimming
	p.text = p.text[:start+len(bytes.TrimRight(p.text[start:], " \t\r\n"))]
}

func (p *printer) literal(v *sym.Value, trail *layout.Trail) {
	if !p.Trace {
		p.write(v.Name)
		return
	}
	offset := 0
	for line := range strings.Lines(v.Name) {
		start := len(p.text)
		if p.write(line); strings.TrimSpace(line) != "" {
			at := layout.Origin{Trail: trail, Literal: v, Offset: int32(offset), Length: int32(len(line))}
			p.Pieces = append(p.Pieces, Piece{Range: Range{start, min(start+len(line), len(p.text))}, At: at.Trimmed()})
		}
		offset += len(line)
	}
}

func (p *printer) value(v *sym.Value, trail *layout.Trail) {
	if v.Form != sym.Const && p.Skips != nil && p.Skips(p.text) {
		return
	}
	start := len(p.text)
	switch value, known := p.Value(v); {
	case !known:
		p.doubt(func() { p.write(Placeholder) })
	case value != nil:
		p.write(fmt.Sprint(value))
	}
	if p.Trace && len(p.text) > start {
		p.Pieces = append(p.Pieces, Piece{Range{start, len(p.text)}, layout.Origin{Trail: trail}, v})
	}
}

func (p *printer) write(text string) {
	if p.trimming {
		text = strings.TrimLeft(text, " \t\r\n")
		p.trimming = text == ""
	}
	if p.margin == 0 {
		p.text = append(p.text, text...)
		return
	}
	for line := range strings.Lines(text) {
		if p.text = append(p.text, line...); strings.HasSuffix(line, "\n") {
			for range p.margin {
				p.text = append(p.text, ' ')
			}
		}
	}
}
