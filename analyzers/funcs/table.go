package funcs

import (
	"maps"
	"reflect"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"

	"github.com/chartlint/chartlint/analyzers/values"
)

const anyType = "interface {}"

// The functions that are never folded, by reason.
const (
	random = `now ago randAlpha randAlphaNum randAscii randBytes randInt randNumeric shuffle uuidv4
		bcrypt htpasswd encryptAES genPrivateKey genCA genCAWithKey genSelfSignedCert
		genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`
	mutating = `set unset merge mergeOverwrite mustMerge mustMergeOverwrite`
	costly   = `derivePassword buildCustomCert decryptAES`
	// These depend on the render, or on the clock, zone or system of the machine that runs Helm.
	situated = `include tpl lookup required fail call getHostByName
		date date_in_zone dateInZone htmlDate htmlDateInZone durationRound
		osBase osClean osDir osExt osIsAbs`
)

var table = sync.OnceValue(func() map[string]*Func {
	implementations := builtins()
	maps.Copy(implementations, sprig.GenericFuncMap())
	delete(implementations, "env")
	delete(implementations, "expandenv")
	maps.Copy(implementations, helm3())
	maps.Copy(implementations, cachedFuncs())

	t := make(map[string]*Func, len(implementations))
	for name, implementation := range implementations {
		t[name] = reflectFunc(name, implementation)
	}
	for name, implementation := range helm4() {
		t[name] = reflectFunc(name, implementation)
		t[name].Helm = 4
	}
	narrow(t)
	for name, call := range directCalls() {
		t[name].call = call
	}
	for name, fits := range bounds() {
		t[name].fits = fits
	}
	for name := range strings.FieldsSeq(random) {
		t[name].Random = true
	}
	for name := range strings.FieldsSeq(strings.Join([]string{random, mutating, costly, situated}, " ")) {
		t[name].call = nil
	}
	for _, f := range t {
		f.Foldable = f.call != nil && f.Result != values.Object
	}
	return t
})

// reflectFunc reads a signature from a Go function. A nil function gives only its signature.
func reflectFunc(name string, implementation any) *Func {
	fn := reflect.ValueOf(implementation)
	typ := fn.Type()
	f := &Func{
		Name:       name,
		Variadic:   typ.IsVariadic(),
		Result:     kindOfType(typ.Out(0)),
		ResultType: typ.Out(0).String(),
		minArgs:    typ.NumIn(),
	}
	if f.Variadic {
		f.minArgs--
	}
	for i := range typ.NumIn() {
		in := argType(typ, i)
		f.Params = append(f.Params, Param{Kinds: kindOfType(in), Type: in.String(), PipedNil: in.Kind() == reflect.Map})
	}
	if !fn.IsNil() {
		f.call = reflectCall(fn)
	}
	return f
}

// argType returns the type of argument i, which may be a repeat of a variadic parameter.
func argType(fn reflect.Type, i int) reflect.Type {
	if last := fn.NumIn() - 1; fn.IsVariadic() && i >= last {
		return fn.In(last).Elem()
	}
	return fn.In(i)
}

func kindOfType(t reflect.Type) values.Kind {
	switch t.Kind() {
	case reflect.Interface:
		return values.Any
	case reflect.Bool:
		return values.Bool
	case reflect.Int, reflect.Int64, reflect.Uint32:
		return values.Int
	case reflect.Float64:
		return values.Float
	case reflect.String:
		return values.String
	case reflect.Slice:
		return values.List
	case reflect.Map:
		return values.Map
	}
	return values.Object
}

// narrow adds what reflection cannot see: the kinds on which a function that
// declares interface{} fails all the same, and the kinds that it returns.
func narrow(t map[string]*Func) {
	const (
		list    = values.List
		sized   = values.String | values.Collection | values.Object
		ordered = values.Number | values.String | values.Object
	)
	param := func(i int, kinds values.Kind, names string) {
		for name := range strings.FieldsSeq(names) {
			t[name].Params[i].Kinds = kinds
		}
	}
	param(0, list, `append push mustAppend mustPush prepend mustPrepend first mustFirst rest mustRest
		last mustLast initial mustInitial reverse mustReverse uniq mustUniq without mustWithout
		compact mustCompact slice mustSlice concat`)
	param(1, list, `chunk mustChunk`)
	param(1, list|values.Nil, `has mustHas`)
	param(0, values.Any&^values.Nil, `deepCopy mustDeepCopy toToml mustToToml`)
	param(0, sized, `len index`)
	param(1, values.Int|values.String, `index`)
	param(0, ordered, `lt le gt ge`)
	param(1, ordered, `lt le gt ge`)
	param(0, values.Object, `call`)
	param(0, ordered, `mustToDuration`)
	param(0, values.String, `dig`)

	result := func(kinds values.Kind, names string) {
		for name := range strings.FieldsSeq(names) {
			t[name].Result = kinds
		}
	}
	result(list, `concat`)
	result(list|values.Nil, `slice mustSlice`)
	result(values.Map, `merge mergeOverwrite mustMerge mustMergeOverwrite`)
	result(values.Any&^values.Nil, `required deepCopy mustDeepCopy`)

	t["set"].Params[0].PipedNil = false // Go cannot assign to a nil map.
	t["eq"].minArgs = 2
	t["dig"].minArgs = 3
	t["dig"].tail = []Param{
		{Kinds: values.Any, Type: anyType},
		{Kinds: values.Map, Type: "map[string]interface {}"},
	}
}
