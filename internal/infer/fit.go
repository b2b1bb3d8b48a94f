package infer

import (
	"bytes"
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/chartlint/chartlint/analyzers/values"
)

// fitOwnValues lifts each demand that the defaults or a file of ci/ break. Helm checks the whole schema
// on every install, also for a value whose template is switched off.
func (b *builder) fitOwnValues() error {
	for {
		text, err := b.document()
		if err != nil {
			return err
		}
		decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return err
		}
		compiled, err := values.CompileSchema(decoded)
		if err != nil {
			return err
		}
		before := len(b.loose)
		for _, c := range b.Chart.All() {
			top := b.Values.Of(c)
			for _, known := range top.Known {
				given := known.Value
				if top.Parent != nil {
					given = values.Nest(top.Path(), given)
				}
				if broken, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(given)); ok {
					b.loosen(broken)
				}
			}
		}
		if len(b.loose) == before {
			return nil
		}
	}
}

// loosen lifts the demands of the paths that an error is about. A path's own demand is a type, or a list of alternatives.
func (b *builder) loosen(broken *jsonschema.ValidationError) {
	switch broken.ErrorKind.(type) {
	case *kind.Type, *kind.AnyOf, *kind.AllOf:
		b.loosenAt(b.Values.Root, broken.InstanceLocation)
	default:
		for _, cause := range broken.Causes {
			b.loosen(cause)
		}
	}
}

// loosenAt lifts the demand of each path that stands for a place below n, by its key or as an item.
func (b *builder) loosenAt(n *values.Node, place []string) {
	switch {
	case n == nil:
	case len(place) == 0:
		b.loose[n] = true
	default:
		b.loosenAt(n.Find(place[0]), place[1:])
		b.loosenAt(n.FindItem(), place[1:])
	}
}
