package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind says what a template looks at.
type Kind string

// The kinds of template, each with an attribute that it might give.
const (
	Word        Kind = "word"        // word=Paris
	Lower       Kind = "lower"       // lower=paris
	Prefix      Kind = "prefix"      // prefix2=Pa, if the word is that long
	Suffix      Kind = "suffix"      // suffix2=is
	Capital     Kind = "capital"     // capital, if the word starts with one
	Digit       Kind = "digit"       // digit, if the word has one
	List        Kind = "list"        // the template's name, if the word is in its list
	Match       Kind = "match"       // the template's name, if its regular expression matches the word
	Bias        Kind = "bias"        // bias, everywhere
	Start       Kind = "start"       // start, at the first position
	Stop        Kind = "stop"        // stop, at the last
	Transitions Kind = "transitions" // transitions, on every step from one label to the next
	Macro       Kind = "macro"       // U02:Paris, from a line of a CRF++ template
)

// Template is a rule that gives at most one attribute at each position.
type Template struct {
	Kind Kind
	// Offsets says which tokens to look at; none means the position's own. Several
	// make one joint attribute, word[-1][0]=in|Paris. Outside the sentence there is none.
	Offsets []int `json:",omitempty"`
	Column  int   `json:",omitempty"`

	Size  int            `json:",omitempty"` // Prefix and Suffix: how many characters
	Name  string         `json:",omitempty"` // List and Match
	Words []string       `json:",omitempty"` // List
	Match *regexp.Regexp `json:",omitempty"` // Match

	Pattern string `json:",omitempty"` // Macro: the line
	Line    int    `json:"-"`          // where it stands in its file, or 0
}

// At returns the template looking at other tokens.
func (t Template) At(offsets ...int) Template {
	t.Offsets = offsets
	return t
}

// Window returns the template at each offset from −radius to radius.
func (t Template) Window(radius int) []Template {
	var window []Template
	for offset := -radius; offset <= radius; offset++ {
		window = append(window, t.At(offset))
	}
	return window
}

// String returns what the template's attributes start with, such as suffix3[-1], or its CRF++ line.
func (t Template) String() string {
	name := string(t.Kind)
	switch t.Kind {
	case Macro:
		return t.Pattern
	case Prefix, Suffix:
		name += strconv.Itoa(t.Size)
	case List, Match:
		name = cmp.Or(t.Name, name)
	}
	if t.Column > 0 {
		name = strings.TrimSuffix("column"+strconv.Itoa(t.Column)+"."+name, "."+string(Word))
	}
	if len(t.Offsets) > 1 || (len(t.Offsets) == 1 && t.Offsets[0] != 0) {
		for _, offset := range t.Offsets {
			name += strings.Replace(fmt.Sprintf("[%+d]", offset), "+0", "0", 1)
		}
	}
	return name
}

// IsEdge reports whether the template's attributes pair with steps rather than with single labels.
func (t Template) IsEdge() bool {
	return t.Kind == Transitions || (t.Kind == Macro && strings.HasPrefix(t.Pattern, "B"))
}

// Expand returns the attribute at position i of a sentence, if there is one.
func (t Template) Expand(s Sentence, i int) (attribute string, ok bool) {
	x, err := compile([]Template{t})
	if err != nil || x.width > s.Width {
		return "", false
	}
	return x.rules[0].name(x, &s, i-1)
}

// reader returns the function that gives the part of a word that the template
// looks at. That is empty for the kinds that only ask yes or no.
func (t Template) reader() (read func(word string) (string, bool), valued bool) {
	asks := func(test func(string) bool) func(string) (string, bool) {
		return func(word string) (string, bool) { return "", test(word) }
	}
	switch {
	case t.Kind == Word:
		return func(word string) (string, bool) { return word, true }, true
	case t.Kind == Lower:
		return func(word string) (string, bool) { return strings.ToLower(word), true }, true
	case t.Kind == Prefix && t.Size > 0:
		return func(word string) (string, bool) { return prefix(word, t.Size) }, true
	case t.Kind == Suffix && t.Size > 0:
		return func(word string) (string, bool) { return suffix(word, t.Size) }, true
	case t.Kind == Capital:
		return asks(func(word string) bool { r, _ := utf8.DecodeRuneInString(word); return unicode.IsUpper(r) }), false
	case t.Kind == Digit:
		return asks(func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }), false
	case t.Kind == List && len(t.Words) > 0:
		sorted := slices.Sorted(slices.Values(t.Words))
		return asks(func(word string) bool { _, found := slices.BinarySearch(sorted, word); return found }), false
	case t.Kind == Match && t.Match != nil:
		return asks(t.Match.MatchString), false
	}
	return nil, false
}

func prefix(word string, size int) (string, bool) {
	for end := range word {
		size--
		if size < 0 {
			return word[:end], true
		}
	}
	return word, size == 0
}

func suffix(word string, size int) (string, bool) {
	start := len(word)
	for ; size > 0 && start > 0; size-- {
		_, width := utf8.DecodeLastRuneInString(word[:start])
		start -= width
	}
	return word[start:], size == 0
}

// DefaultTemplates returns good templates for tokens of the given number of
// columns, whose first holds single characters or whole words.
func DefaultTemplates(width int, characters bool) []Template {
	word, lower := Template{Kind: Word}, Template{Kind: Lower}
	templates := []Template{{Kind: Bias}, {Kind: Start}, {Kind: Stop}, {Kind: Transitions}}
	add := func(more ...Template) { templates = append(templates, more...) }
	if characters {
		add(word.Window(2)...)
		add(word.At(-2, -1), word.At(-1, 0), word.At(0, 1), word.At(1, 2), word.At(-1, 1))
	} else {
		add(word, lower.At(-1, 0), lower.At(0, 1))
		add(lower.Window(2)...)
		for size := 1; size <= 3; size++ {
			add(Template{Kind: Prefix, Size: size}, Template{Kind: Suffix, Size: size})
		}
	}
	add(Template{Kind: Capital}.Window(1)...)
	add(Template{Kind: Digit}.Window(1)...)
	for column := 1; column < width; column++ {
		other := Template{Kind: Word, Column: column}
		add(other.Window(2)...)
		add(other.At(-2, -1), other.At(-1, 0), other.At(0, 1), other.At(1, 2), other.At(-1, 0, 1))
	}
	return templates
}
