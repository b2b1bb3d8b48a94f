package values

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// schema is one object of a values.schema.json that speaks of a path.
type schema struct {
	file     *schemaFile
	keywords map[string]any
	// optional is set for one of several alternatives.
	optional bool
	// referred is set when a $ref led here.
	referred bool
}

// schemas are all the objects that speak of a path, with references and combinations spelt out.
type schemas []schema

// gathering collects schemas, and follows each reference once.
type gathering struct {
	found    schemas
	followed map[reference]bool
}

type reference struct {
	file    *schemaFile
	pointer string
}

// add takes a schema, or a list of them, that is written inside another.
func (g *gathering) add(inside schema, value any) {
	switch value := value.(type) {
	case []any:
		inside.optional = true
		for _, each := range value {
			g.add(inside, each)
		}
	case map[string]any:
		s := inside
		s.keywords = value
		g.found = append(g.found, s)
		g.follow(s)
		for _, each := range s.list("allOf") {
			g.add(s, each)
		}
		s.optional = true
		for _, keyword := range [...]string{"anyOf", "oneOf", "then", "else"} {
			g.add(s, value[keyword])
		}
	}
}

func (g *gathering) follow(s schema) {
	target, _ := s.keywords["$ref"].(string)
	pointer, local := strings.CutPrefix(target, "#")
	if !local || g.followed[reference{s.file, pointer}] {
		return
	}
	if g.followed == nil {
		g.followed = map[reference]bool{}
	}
	g.followed[reference{s.file, pointer}] = true
	s.referred = true
	g.add(s, lookUp(s.file.root, pointerPath(pointer)))
}

// pointerPath splits a JSON pointer, as a URL fragment writes it.
func pointerPath(pointer string) []string {
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	if pointer == "" {
		return nil
	}
	path := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, step := range path {
		path[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return path
}

func lookUp(value any, path []string) any {
	for _, step := range path {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}

func (s schema) object(keyword string) map[string]any {
	object, _ := s.keywords[keyword].(map[string]any)
	return object
}

func (s schema) list(keyword string) []any {
	list, _ := s.keywords[keyword].([]any)
	return list
}

// child returns the schemas of the value under a key.
func (all schemas) child(key string) schemas {
	var g gathering
	for _, s := range all {
		property, named := s.object("properties")[key]
		g.add(s, property)
		if patterns := s.object("patternProperties"); patterns != nil {
			for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
				if matched, _ := regexp.MatchString(pattern, key); matched {
					named = true
					g.add(s, patterns[pattern])
				}
			}
		}
		if !named {
			g.add(s, s.keywords["additionalProperties"])
		}
	}
	return g.found
}

// item returns the schemas of the entries of a list, or of a map's free keys.
func (all schemas) item() schemas {
	var g gathering
	for _, s := range all {
		patterns := s.object("patternProperties")
		// With several ways to be an entry, none speaks for all.
		s.optional = s.optional || patterns != nil || s.object("properties") != nil || s.list("prefixItems") != nil
		for _, keyword := range [...]string{"items", "prefixItems", "additionalProperties"} {
			g.add(s, s.keywords[keyword])
		}
		for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
			g.add(s, patterns[pattern])
		}
	}
	return g.found
}

// properties returns the keys that the schemas name, sorted.
func (all schemas) properties(throughReferences bool) []string {
	var names []string
	for _, s := range all {
		if throughReferences || !s.referred {
			names = slices.AppendSeq(names, maps.Keys(s.object("properties")))
		}
	}
	slices.Sort(names)
	return names
}

// name reports whether any of the schemas names the key.
func (all schemas) name(key string) bool {
	return slices.ContainsFunc(all, func(s schema) bool {
		return s.object("properties")[key] != nil || s.requires(key)
	})
}

func (all schemas) require(key string) bool {
	return slices.ContainsFunc(all, func(s schema) bool { return !s.optional && s.requires(key) })
}

func (s schema) requires(key string) bool {
	return slices.ContainsFunc(s.list("required"), func(name any) bool { return name == key })
}

// describe adds what the schemas say to a node.
func (all schemas) describe(n *Node) {
	for _, s := range all {
		n.Kinds |= kindsNamed(s.keywords["type"])
		allowed := s.list("enum")
		if only, ok := s.keywords["const"]; ok {
			allowed = []any{only}
		}
		for _, value := range allowed {
			n.Kinds |= KindOf(value)
		}
		if n.Enum == nil && !s.optional {
			n.Enum = allowed
		}
		if n.Pattern == "" && !s.optional {
			n.Pattern, _ = s.keywords["pattern"].(string)
		}
		for _, keyword := range [...]string{"minimum", "exclusiveMinimum"} {
			if least, ok := s.keywords[keyword].(float64); ok && least >= 0 && !s.optional {
				n.NonNegative = true
			}
		}
	}
}

// kindsNamed translates the type keyword.
func kindsNamed(types any) Kind {
	if list, ok := types.([]any); ok {
		var kinds Kind
		for _, name := range list {
			kinds |= kindsNamed(name)
		}
		return kinds
	}
	switch types {
	case "null":
		return Nil
	case "boolean":
		return Bool
	case "integer", "number":
		return Float
	case "string":
		return String
	case "array":
		return List
	case "object":
		return Map
	}
	return 0
}
