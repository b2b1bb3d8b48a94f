package refs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/release"

	"github.com/chartlint/chartlint/analyzers/spell"
)

// The annotations that Helm reads.
const (
	HookAnnotation           = release.HookAnnotation
	WeightAnnotation         = release.HookWeightAnnotation
	DeletePolicyAnnotation   = release.HookDeleteAnnotation
	ResourcePolicyAnnotation = "helm.sh/resource-policy"
)

// LegacyEvent is Helm 2's hook for definitions. Charts keep it for Helm 2, and rely on later ones to skip the document.
const LegacyEvent = "crd-install"

// KnownWords returns the words that Helm knows in an annotation.
func KnownWords(annotation string) []string {
	switch annotation {
	case HookAnnotation:
		return []string{
			"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete",
			"pre-rollback", "post-rollback", "test", "test-success",
		}
	case DeletePolicyAnnotation:
		return []string{"before-hook-creation", "hook-succeeded", "hook-failed"}
	case ResourcePolicyAnnotation:
		return []string{"keep"}
	}
	return nil
}

// words returns the words of an annotation as Helm reads them.
func words(annotation, text string) []string {
	list := []string{text}
	if annotation != ResourcePolicyAnnotation {
		list = strings.Split(text, ",")
	}
	for i, word := range list {
		list[i] = strings.ToLower(strings.TrimSpace(word))
	}
	return list
}

// UnknownWords returns the words of an annotation that Helm does not know.
func UnknownWords(annotation, text string) []string {
	known := KnownWords(annotation)
	return slices.DeleteFunc(words(annotation, text), func(word string) bool { return slices.Contains(known, word) })
}

// MeantAnnotation returns the annotation of Helm's that a key under helm.sh is a slip for.
func MeantAnnotation(key string) (meant string, ok bool) {
	const prefix = "helm.sh/"
	known := []string{HookAnnotation, WeightAnnotation, DeletePolicyAnnotation, release.HookOutputLogAnnotation, ResourcePolicyAnnotation}
	name, isHelms := strings.CutPrefix(key, prefix)
	if !isHelms || slices.Contains(known, key) {
		return "", false
	}
	for i := range known {
		known[i] = strings.TrimPrefix(known[i], prefix)
	}
	meant, ok = spell.Nearest(name, known)
	return prefix + meant, ok
}

// IsWeight reports whether Helm reads a text as a hook's weight.
func IsWeight(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// Phase is the step of a first install in which Helm creates an object.
type Phase uint8

// The phases, in order.
const (
	PreInstall Phase = iota
	// Ordinary is an object that is no hook.
	Ordinary
	// Later is a hook of any other event.
	Later
	// Skipped is an object with an event that Helm does not know, which it never sends.
	Skipped
)

// PhaseOf returns the phase of an object with a hook annotation.
func PhaseOf(events string) Phase {
	switch {
	case len(UnknownWords(HookAnnotation, events)) > 0:
		return Skipped
	case slices.Contains(words(HookAnnotation, events), release.HookPreInstall.String()):
		return PreInstall
	}
	return Later
}

// Turn is when an object is created on a first install.
type Turn struct {
	Phase Phase
	// Weight and Name order the hooks of a phase.
	Weight int
	Name   string
}

// WeightOf reads a weight. Helm takes whatever is no integer as 0.
func WeightOf(text string) int {
	weight, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return weight
}

// Follows reports whether an object is surely created after another. Hooks of one
// weight and name go by kind, and there what a pod needs comes before the pod.
func (t Turn) Follows(other Turn) bool {
	if t.Phase != PreInstall || other.Phase != PreInstall {
		return t.Phase > other.Phase
	}
	return cmp.Or(cmp.Compare(t.Weight, other.Weight), strings.Compare(t.Name, other.Name)) > 0
}

// IsAwaited reports whether Helm waits for a hook of a kind to finish before it creates anything else.
func IsAwaited(group, kind string) bool {
	return group == "batch" && kind == "Job" || group == "" && kind == "Pod"
}
