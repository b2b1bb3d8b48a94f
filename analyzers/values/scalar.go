package values

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Resolve returns what Helm's decoder, which follows YAML 1.1, makes of an
// unquoted scalar: nil, a bool, a float64 or the text itself.
func Resolve(plain string) any {
	switch v := resolve(plain).(type) {
	case int64:
		return float64(v)
	case uint64:
		return float64(v)
	default:
		return v
	}
}

// resolve keeps integers apart from floats, as keys need.
func resolve(plain string) any {
	switch plain {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return true
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return false
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	}
	switch c := plain[0]; {
	case c == '.':
		if f, err := strconv.ParseFloat(plain, 64); err == nil {
			return f
		}
	case c == '+' || c == '-' || '0' <= c && c <= '9':
		if n := number(strings.ReplaceAll(plain, "_", "")); n != nil {
			return n
		}
	}
	return plain
}

// number returns nil for text that is not a number.
func number(text string) any {
	if strings.Trim(text, "0123456789abcdefABCDEFoOxX+-.") != "" {
		return nil
	}
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return i
	}
	if u, err := strconv.ParseUint(text, 0, 64); err == nil {
		return u
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	// The decoder also takes a sign after the binary prefix.
	if digits, ok := strings.CutPrefix(text, "0b"); ok {
		if i, err := strconv.ParseInt(digits, 2, 64); err == nil {
			return i
		}
	}
	return nil
}

// keyText returns the string that Helm turns a resolved key into.
func keyText(key any) (string, bool) {
	switch key := key.(type) {
	case string:
		return key, true
	case bool, int64:
		return fmt.Sprint(key), true
	case float64:
		text := strconv.FormatFloat(key, 'g', -1, 32)
		if name, ok := map[string]string{"+Inf": ".inf", "-Inf": "-.inf", "NaN": ".nan"}[text]; ok {
			return name, true
		}
		return text, true
	}
	return "", false
}

// Lossy reports whether YAML changed an unquoted scalar, as it does with 1.20,
// 0123, yes and 1e3. It returns the text in the file and what a template prints.
func (k Known) Lossy() (written, becomes string, ok bool) {
	if k.Span.File == nil || !KindOf(k.Value).May(Bool|Float) {
		return "", "", false
	}
	written, becomes = k.Span.Text(), fmt.Sprint(k.Value)
	if written == becomes || Resolve(written) != k.Value {
		return "", "", false
	}
	// 1000000 prints as 1e+06, but decoding lost nothing.
	if f, isFloat := k.Value.(float64); isFloat && written == strconv.FormatFloat(f, 'f', -1, 64) {
		return "", "", false
	}
	return written, becomes, true
}
