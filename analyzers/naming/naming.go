// Package naming knows what the words in a key, a label or a comment say about the thing that they name.
// Every list of such words is in its one table.
package naming

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Sense is something that a name may say.
type Sense uint8

// The senses.
const (
	// ReleaseOverride is a value that stands in for the name or namespace of the release or the chart.
	ReleaseOverride Sense = iota
	// Name is the name of a thing, and UserName that of an account.
	Name
	UserName
	// Existing is the name of an object that the user has made.
	Existing
	// Credential is text in which digits are ordinary, whatever its default looks like.
	Credential
	// Numeric is text that is often all digits, so that YAML reads it as a number unless it is quoted.
	Numeric
	// Keyword is one of a few words, such as a protocol. A level or a mode is not: it may be "off" or a digit.
	Keyword
	// Locator is a path or an address, and Files a map or list of paths.
	Locator
	Files
	// Version is a version or a tag, and OfVersion has to do with one, as checkVersion does.
	Version
	OfVersion
	// ClusterFact describes the cluster, and asks for nothing.
	ClusterFact
	// Base64 is text that asks for an encoded value.
	Base64
	// Deprecation is text that warns of an old key.
	Deprecation
	// Idle is a comment that says that its key has no effect.
	Idle
	// RestartTrigger is an annotation that is there to restart pods.
	RestartTrigger
	// NameLabel is a label whose value names an application or a part of it.
	NameLabel
	// Application is a label whose value names a whole application.
	Application
	// ChartLabel is a label that the chart always sets itself, and no controller adds later.
	ChartLabel
	// Holder is a field whose value is the name of a Secret or a ConfigMap.
	Holder
	// Creation is a switch that says who makes an object, and Account a section about a pod's identity, which clusters often provide.
	Creation
	Account
	// OwnMaking is a comment which says that the user may make an object instead of the chart.
	OwnMaking
	// Placeholder is a default that stands where the user is meant to write something.
	Placeholder
	// Switch turns the section that holds it on or off.
	Switch
	// Confidential is a value that is not to be shown.
	Confidential
	// Shell is a command that reads its arguments as a script.
	Shell
)

// row is a list of words, and the way in which a name must hold one.
type row struct {
	// fold brings a name to the spelling of the words.
	fold  func(name string) string
	holds func(name, word string) bool
	words []string
}

var table = [...][]row{
	ReleaseOverride: {{letters, strings.HasSuffix, []string{"nameoverride", "namespaceoverride"}}},
	Name:            {{singular, strings.HasSuffix, []string{"name", "namespace"}}},
	UserName:        {{singular, strings.HasSuffix, []string{"username"}}},
	Existing:        {{asWritten, strings.HasPrefix, []string{"existing"}}},
	Credential:      {{lastWord, is, []string{"password", "token", "key", "user", "username", "version", "tag"}}},
	Numeric:         {{lastWord, is, []string{"password", "passwd", "pass", "pwd", "pin", "token", "id", "uid", "gid", "port", "version", "tag"}}},
	Keyword: {{lastWord, is, []string{
		"policy", "format", "protocol", "scheme", "class", "strategy", "severity", "mechanism", "runtime", "scope", "region", "hook",
	}}},
	Locator: {{lastWord, is, []string{
		"path", "dir", "directory", "folder", "file", "filename",
		"url", "uri", "host", "hostname", "server", "address", "endpoint", "domain", "ip", "email", "dn", "arn",
	}}},
	Files:       {{asWritten, strings.HasSuffix, []string{"Files"}}},
	Version:     {{strings.ToLower, is, []string{"tag", "version"}}},
	OfVersion:   {{strings.ToLower, strings.HasSuffix, []string{"tag", "version"}}},
	ClusterFact: {{overridden, is, []string{"kubeversion", "apiversion", "apiversions", "clusterdomain"}}},
	Base64:      {{strings.ToLower, strings.Contains, []string{"base64", "b64", "encoded"}}},
	Deprecation: {{strings.ToLower, strings.Contains, []string{"deprecated"}}},
	Idle: {{strings.ToLower, strings.Contains, []string{
		"unused", "not used by", "no longer used", "not currently used", "currently not used", "not implemented", "not yet implemented", "no effect", "deprecated",
		"for future", "documentation only", "for documentation", "section documents", "informational", "for reference", "reference only",
	}}},
	RestartTrigger: {{strings.ToLower, strings.Contains, []string{"checksum", "hash", "reloader"}}},
	NameLabel:      {{shortLabel, is, []string{"app", "name", "component", "part-of", "instance"}}},
	Application:    {{shortLabel, is, []string{"app", "name"}}},
	ChartLabel: {
		{asWritten, strings.HasPrefix, []string{recommendedLabels}},
		{asWritten, is, []string{"app", "component", "name", "release", "chart"}},
	},
	Holder:    {{letters, strings.HasSuffix, []string{"secret", "secretref", "configmap"}}},
	Creation:  {{letters, strings.Contains, []string{"create", "creation", "generat", "manage", "existing", "external", "provision", "install", "provided"}}},
	Account:   {{letters, strings.HasSuffix, []string{"serviceaccount", "serviceaccounts", "rbac"}}},
	OwnMaking: {{strings.ToLower, strings.Contains, []string{"your own", "yourself", "manually", "out of band", "out-of-band"}}},
	Placeholder: {
		{asWritten, strings.Contains, []string{"<", "${", "$(", "..."}},
		{joined, strings.Contains, []string{"changeme", "changeit", "replaceme", "fillme", "placeholder", "your", "todo", "fixme", "xxx"}},
	},
	Switch: {{strings.ToLower, is, []string{"enabled", "enable", "create"}}},
	Confidential: {{letters, strings.HasSuffix, []string{
		"password", "passwd", "passphrase", "token", "apikey", "secretkey", "accesskey", "privatekey", "clientsecret",
	}}},
	Shell: {{baseName, is, []string{"sh", "bash", "dash", "ash", "zsh", "ksh", "pwsh"}}},
}

// Says reports whether a name has one of the senses.
func Says(name string, senses ...Sense) bool {
	for _, sense := range senses {
		for _, r := range table[sense] {
			folded := r.fold(name)
			if slices.ContainsFunc(r.words, func(word string) bool { return r.holds(folded, word) }) {
				return true
			}
		}
	}
	return false
}

const recommendedLabels = "app.kubernetes.io/"

func is(name, word string) bool     { return name == word }
func asWritten(name string) string  { return name }
func letters(name string) string    { return strings.ReplaceAll(strings.ToLower(name), "_", "") }
func singular(name string) string   { return strings.TrimSuffix(strings.ToLower(name), "s") }
func overridden(name string) string { return strings.TrimSuffix(strings.ToLower(name), "override") }
func shortLabel(name string) string { return strings.TrimPrefix(name, recommendedLabels) }
func baseName(name string) string   { return name[strings.LastIndexByte(name, '/')+1:] }

func joined(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(letters(name), "-", ""), " ", "")
}

// wordAtEnd matches the end of a key in camelCase, snake_case or kebab-case.
var wordAtEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Z]+s?|[A-Z]?[a-z]+)$`) })

// lastWord returns the last word of a key, in lower case and the singular.
func lastWord(key string) string {
	word := strings.ToLower(wordAtEnd().FindString(key))
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}
