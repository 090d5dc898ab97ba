package corpus

import (
	"slices"
	"strings"
)

// Scheme is a convention by which labels mark spans.
type Scheme string

// The schemes.
const (
	NoScheme Scheme = ""
	IOB1     Scheme = "IOB1" // B only parts two spans of one type
	IOB2     Scheme = "IOB2" // B starts every span
	BMES     Scheme = "BMES" // and IOBES and BILOU: a span is S, or B, any number of M, and E
)

// tag is a label taken apart: B-PER has the place B and the type PER.
type tag struct {
	place byte // O, B, I, E or S
	of    string
}

var outside = tag{place: 'O'}

// parseTag reads a label of a scheme, taking M for I, L for E and U for S. Any other is outside all spans.
func parseTag(label string) (t tag, ok bool) {
	if label == "O" || label == "o" {
		return outside, true
	}
	if label == "" || (len(label) > 1 && label[1] != '-' && label[1] != '_') {
		return outside, false
	}
	k := strings.IndexByte("BIMELSUbimelsu", label[0])
	if k < 0 {
		return outside, false
	}
	return tag{"BIIEESS"[k%7], label[min(2, len(label)):]}, true
}

// parseTags also returns how many of the labels belong to no scheme.
func parseTags(labels []string) (tags []tag, strays int) {
	tags = make([]tag, len(labels))
	for y, label := range labels {
		var ok bool
		if tags[y], ok = parseTag(label); !ok {
			strays++
		}
	}
	return tags, strays
}

// isOpen reports whether a span may go on after the tag.
func (t tag) isOpen() bool { return t.place == 'B' || t.place == 'I' }

// continues reports whether the tag belongs to the same span as the one before it.
func (t tag) continues(before tag) bool {
	return (t.place == 'I' || t.place == 'E') && before.isOpen() && before.of == t.of
}

// forbids reports whether b may not follow a. Both ends of a sentence are outside.
func (s Scheme) forbids(a, b tag) bool {
	stray := (b.place == 'I' || b.place == 'E') && !b.continues(a)
	switch s {
	case IOB1:
		return b.place == 'B' && (!a.isOpen() || a.of != b.of)
	case IOB2:
		return stray
	case BMES:
		return stray || (a.isOpen() && !b.continues(a))
	}
	return false
}

// schemeOf returns the strictest scheme that the labels spell and every sentence obeys.
func schemeOf(labels []string, sentences []Sentence) Scheme {
	tags, strays := parseTags(labels)
	has := func(place byte) bool { return slices.ContainsFunc(tags, func(t tag) bool { return t.place == place }) }
	var schemes []Scheme
	switch {
	case strays > 0 || !has('B'):
	case has('E'):
		schemes = []Scheme{BMES, IOB2}
	case has('I'):
		schemes = []Scheme{IOB2, IOB1}
	}
	for _, scheme := range schemes {
		if !slices.ContainsFunc(sentences, scheme.brokenBy) {
			return scheme
		}
	}
	return NoScheme
}

func (s Scheme) brokenBy(sentence Sentence) bool {
	before := outside
	for _, label := range sentence.Labels {
		t, _ := parseTag(label)
		if s.forbids(before, t) {
			return true
		}
		before = t
	}
	return s.forbids(before, outside)
}

// Span is a run of tokens that the labels mark as one thing.
type Span struct {
	First, Last int // positions
	Type        string
}

// Spans returns the spans that labels of any scheme mark. B and S always start
// one, E and S always end one, and a stray I, M or E starts one, as in conlleval.
func Spans(labels []string) []Span {
	var spans []Span
	before := outside
	for k, label := range labels {
		t, _ := parseTag(label)
		if t.continues(before) {
			spans[len(spans)-1].Last++
		} else if t != outside {
			spans = append(spans, Span{k + 1, k + 1, t.of})
		}
		before = t
	}
	return spans
}

// MarkSpans reports whether most of some distinct labels belong to a scheme such as BIO.
func MarkSpans(labels []string) bool {
	_, strays := parseTags(labels)
	return 2*strays < len(labels)
}
