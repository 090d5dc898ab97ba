// Package say holds every text that users read in English and Chinese side by
// side, so that neither can be forgotten.
package say

import (
	"strconv"
	"strings"
)

// Lang is a language that the product speaks.
type Lang int

// The languages.
const (
	English Lang = iota
	Chinese
)

// Text is one thing said in both languages. The zero value says nothing.
type Text struct{ EN, ZH string }

// T returns a text with {1}…{9} replaced by the arguments.
func T(en, zh string, args ...Text) Text {
	return Text{EN: fill(en, English, args), ZH: fill(zh, Chinese, args)}
}

// S returns a text that reads the same in both languages: a name, a number, a formula.
func S(s string) Text { return Text{EN: s, ZH: s} }

// N returns a whole number as a text.
func N(n int) Text { return S(strconv.Itoa(n)) }

// Count returns "1 path" or "3 paths", and "3 条路径".
func Count(n int, one, many, zh string) Text {
	if n == 1 {
		many = one
	}
	return T("{1} "+many, "{1} "+zh, N(n))
}

// In returns the text in one language.
func (t Text) In(lang Lang) string {
	if lang == Chinese {
		return t.ZH
	}
	return t.EN
}

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t == Text{} }

// Sentences joins whole sentences, skipping empty ones.
func Sentences(parts ...Text) Text { return Join(Text{EN: " "}, parts...) }

// Join puts a separator between the texts that are not empty.
func Join(separator Text, parts ...Text) Text {
	var en, zh []string
	for _, part := range parts {
		if !part.IsZero() {
			en, zh = append(en, part.EN), append(zh, part.ZH)
		}
	}
	return Text{EN: strings.Join(en, separator.EN), ZH: strings.Join(zh, separator.ZH)}
}

// List returns "a, b and c", cut short with a count if there are many.
func List(items []string) Text {
	const most = 8
	switch n := len(items); {
	case n < 2:
		return S(strings.Join(items, ""))
	case n > most:
		return T("{1} and {2} more", "{1} 等 {3} 个", Enumerate(items[:most-2]), N(n-most+2), N(n))
	default:
		return T("{1} and {2}", "{1} 和 {2}", Enumerate(items[:n-1]), S(items[n-1]))
	}
}

// Enumerate returns "a, b, c", however many there are.
func Enumerate(items []string) Text {
	return Text{EN: strings.Join(items, ", "), ZH: strings.Join(items, "、")}
}

// fill substitutes in one pass, so braces inside an argument stay as they are.
func fill(pattern string, lang Lang, args []Text) string {
	if len(args) == 0 {
		return pattern
	}
	var out strings.Builder
	for k := 0; k < len(pattern); k++ {
		if pattern[k] == '{' && k+2 < len(pattern) && pattern[k+2] == '}' {
			if n := int(pattern[k+1]) - '1'; n >= 0 && n < len(args) {
				out.WriteString(args[n].In(lang))
				k += 2
				if strings.HasSuffix(out.String(), "）") && strings.HasPrefix(pattern[k+1:], " ") {
					k++ // a full-width bracket brings its own space
				}
				continue
			}
		}
		out.WriteByte(pattern[k])
	}
	return out.String()
}
