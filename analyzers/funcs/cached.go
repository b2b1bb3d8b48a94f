package funcs

import (
	"regexp"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// cachedFuncs replaces the Sprig functions that compile their first argument
// on every call. Each plain form behaves as its must form, but for regexMatch,
// which takes a bad pattern as no match and is then left unfolded.
func cachedFuncs() map[string]any {
	pattern := memoize(regexp.Compile)
	constraint := memoize(semver.NewConstraint)
	version := memoize(semver.NewVersion)

	match := withPattern(pattern, (*regexp.Regexp).MatchString)
	find := withPattern(pattern, (*regexp.Regexp).FindString)
	findAll := withPattern2(pattern, (*regexp.Regexp).FindAllString)
	split := withPattern2(pattern, (*regexp.Regexp).Split)
	replace := withPattern2(pattern, (*regexp.Regexp).ReplaceAllString)
	replaceLiteral := withPattern2(pattern, (*regexp.Regexp).ReplaceAllLiteralString)
	return map[string]any{
		"regexMatch": match, "mustRegexMatch": match,
		"regexFind": find, "mustRegexFind": find,
		"regexFindAll": findAll, "mustRegexFindAll": findAll,
		"regexSplit": split, "mustRegexSplit": split,
		"regexReplaceAll": replace, "mustRegexReplaceAll": replace,
		"regexReplaceAllLiteral": replaceLiteral, "mustRegexReplaceAllLiteral": replaceLiteral,
		"semverCompare": func(constraintText, versionText string) (bool, error) {
			c, err := constraint(constraintText)
			if err != nil {
				return false, err
			}
			v, err := version(versionText)
			return err == nil && c.Check(v), err
		},
	}
}

type compiler func(string) (*regexp.Regexp, error)

func withPattern[R any](compile compiler, method func(*regexp.Regexp, string) R) func(string, string) (R, error) {
	return func(pattern, s string) (result R, err error) {
		re, err := compile(pattern)
		if err != nil {
			return result, err
		}
		return method(re, s), nil
	}
}

func withPattern2[A, R any](compile compiler, method func(*regexp.Regexp, string, A) R) func(string, string, A) (R, error) {
	return func(pattern, s string, arg A) (R, error) {
		return withPattern(compile, func(re *regexp.Regexp, s string) R { return method(re, s, arg) })(pattern, s)
	}
}

// memoize remembers what parse gives. It starts afresh when full, so that a
// language server does not keep every half-typed pattern.
func memoize[T any](parse func(string) (T, error)) func(string) (T, error) {
	const capacity = 512
	type outcome struct {
		value T
		err   error
	}
	var mu sync.Mutex
	seen := map[string]outcome{}
	return func(text string) (T, error) {
		mu.Lock()
		defer mu.Unlock()
		o, ok := seen[text]
		if !ok {
			if len(seen) == capacity {
				clear(seen)
			}
			o.value, o.err = parse(text)
			seen[text] = o
		}
		return o.value, o.err
	}
}
