package corpus

import (
	"slices"

	"crfx/crf"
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

var outside = crf.Tag{Place: crf.Outside}

// parseTags takes labels apart, and returns how many of the labels belong to no scheme.
func parseTags(labels []string) (tags []crf.Tag, strays int) {
	tags = make([]crf.Tag, len(labels))
	for y, label := range labels {
		var ok bool
		if tags[y], ok = crf.ParseTag(label); !ok {
			strays++
		}
	}
	return tags, strays
}

// forbids reports whether b may not follow a. Both ends of a sentence are outside.
func (s Scheme) forbids(a, b crf.Tag) bool {
	stray := b.Strays(a)
	switch s {
	case IOB1:
		return b.Place == crf.Begin && (!a.IsOpen() || a.Type != b.Type)
	case IOB2:
		return stray
	case BMES:
		return stray || (a.IsOpen() && !b.Continues(a))
	}
	return false
}

// slipsPer is among how many sentences with spans one may break a scheme that the corpus still
// counts as obeying. Real corpora have a few, such as a long sentence cut in the middle of a name.
const slipsPer = 200

// schemeOf returns the strictest scheme that the labels spell and the sentences obey.
func schemeOf(labels []string, sentences []Sentence) Scheme {
	tags, strays := parseTags(labels)
	has := func(place crf.Place) bool {
		return slices.ContainsFunc(tags, func(t crf.Tag) bool { return t.Place == place })
	}
	var schemes []Scheme
	switch {
	case strays > 0 || !has(crf.Begin):
	case has(crf.End):
		schemes = []Scheme{BMES, IOB2}
	case has(crf.Inside):
		schemes = []Scheme{IOB2, IOB1}
	}
	count := func(test func(Sentence) bool) (n int) {
		for _, s := range sentences {
			if test(s) {
				n++
			}
		}
		return n
	}
	for _, scheme := range schemes {
		if count(scheme.BrokenBy)*slipsPer <= count(func(s Sentence) bool { return len(Spans(s.Labels)) > 0 }) {
			return scheme
		}
	}
	return NoScheme
}

// BrokenBy reports whether a sentence's labels are illegal in the scheme.
func (s Scheme) BrokenBy(sentence Sentence) bool {
	before := outside
	for _, label := range sentence.Labels {
		t, _ := crf.ParseTag(label)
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
		t, _ := crf.ParseTag(label)
		if t.Continues(before) {
			spans[len(spans)-1].Last++
		} else if t != outside {
			spans = append(spans, Span{k + 1, k + 1, t.Type})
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
