package crf

import (
	"slices"
	"strings"
)

// Rule says which steps from one tag to the next spell nothing.
type Rule string

// The rules.
const (
	NoRule Rule = ""
	IOB1   Rule = "IOB1" // B only parts two spans of one type
	IOB2   Rule = "IOB2" // B starts every span
	BIE    Rule = "BIE"  // and E ends every span of several tokens, while B may stand alone
	BMES   Rule = "BMES" // a span is S, or B, any number of M, and E; also spelled BIOES and BILOU
)

// Scheme is how a set of labels spells spans. Constraints, the cutting of spans and their scoring all go by it.
type Scheme struct {
	// Name is BIO, BIOES, BILOU or BMES, or empty if the labels suggest no rule.
	Name string
	Rule Rule
	// Tags holds each label taken apart.
	Tags []Tag
	// Foreign lists the labels that are no tags. They are outside all spans.
	Foreign []string

	lastNth map[string]int // by type
}

// NewScheme takes labels apart: O, B, I-PER, m_名词, LOC-E, B2, and markers such as <pad>,
// which are outside. They suggest a rule if none is foreign, one begins a span and one continues
// it. Labels alone cannot tell IOB2 from IOB1, where I may open a span; they are taken for IOB2.
func NewScheme(labels []string) *Scheme {
	spellings, letters := spellAll(labels), ""
	s := &Scheme{Tags: tagsOf(spellings), lastNth: map[string]int{}}
	for y, tag := range s.Tags {
		s.lastNth[tag.Type] = max(s.lastNth[tag.Type], tag.Nth)
		if tag.Place != Outside {
			letters += spellings[y].head[:1]
		} else if !meansOutside(labels[y]) {
			s.Foreign = append(s.Foreign, labels[y])
		}
	}
	switch {
	case s.Foreign != nil || !s.has(Begin) || (!s.has(Inside) && !s.has(End)):
		return s
	case !s.has(End):
		s.Rule = IOB2
	case !s.has(Single):
		s.Rule = BIE
	default:
		s.Rule = BMES
	}
	spelt := func(some string) bool { return strings.ContainsAny(letters, some) }
	switch {
	case spelt("L"):
		s.Name = "BILOU"
	case spelt("M") || !spelt("I"):
		s.Name = "BMES"
	case spelt("ES"):
		s.Name = "BIOES"
	default:
		s.Name = "BIO"
	}
	return s
}

// SchemeOf returns the labels' scheme, and whether they suggest a rule.
func SchemeOf(labels []string) (*Scheme, bool) {
	s := NewScheme(labels)
	return s, s.Rule != NoRule
}

// Under returns the scheme with another rule, such as the one that a corpus is seen to obey.
func (s *Scheme) Under(rule Rule) *Scheme {
	other := *s
	other.Rule = rule
	return &other
}

// has reports whether some label has the place.
func (s *Scheme) has(place Place) bool {
	return slices.ContainsFunc(s.Tags, func(t Tag) bool { return t.Place == place })
}

// MarksSpans reports whether the labels are meant to mark spans, unlike parts of speech that happen to include m and u.
func (s *Scheme) MarksSpans() bool {
	typed := slices.ContainsFunc(s.Tags, func(t Tag) bool { return t.Type != "" })
	return 2*len(s.Foreign) < len(s.Tags) && (s.Foreign == nil || typed || s.has(Begin))
}

// Legal reports whether label b may follow label a. They may be [Start] and [Stop].
func (s *Scheme) Legal(a, b int) bool {
	from, to := s.tag(a), s.tag(b)
	switch {
	case s.Rule == NoRule:
		return true
	case s.Rule == IOB1:
		return to.Place != Begin || (from.isOpen() && from.Type == to.Type)
	case to.Continues(from):
		return to.Place == End || to.Nth == s.nthAfter(from)
	}
	mustGoOn := (s.Rule == BMES && from.isOpen()) || (s.Rule == BIE && from.Place == Inside)
	return !mustGoOn && !to.strays(from)
}

// nthAfter returns the Nth of the inside tag that is due after an open one: B2 after B, and plain M after the last of them.
func (s *Scheme) nthAfter(t Tag) int {
	next := t.Nth + 1
	if t.Place == Begin {
		next = 2
	}
	if next < 2 || next > s.lastNth[t.Type] {
		return 0
	}
	return next
}

func (s *Scheme) tag(y int) Tag {
	if y < 0 {
		return Tag{Place: Outside}
	}
	return s.Tags[y]
}

// FirstIllegal returns the position in 1…n+1 of a path's first illegal step, or 0 if it has none.
func (s *Scheme) FirstIllegal(path []int) int {
	for i := 1; i <= len(path)+1; i++ {
		if !s.Legal(LabelAt(path, i-1), LabelAt(path, i)) {
			return i
		}
	}
	return 0
}

// Span is a run of tokens that the labels mark as one thing.
type Span struct {
	First, Last int // positions
	Type        string
}

// Spans returns the spans that a path marks, legal or not. B and S always start one, E and S always
// end one, and a stray I, M or E starts one, as in conlleval. [Stop] may part sentences in the path.
func (s *Scheme) Spans(path []int) []Span {
	var spans []Span
	before := s.tag(Start)
	for k, y := range path {
		t := s.tag(y)
		if t.Continues(before) {
			spans[len(spans)-1].Last++
		} else if t.Place != Outside {
			spans = append(spans, Span{k + 1, k + 1, t.Type})
		}
		before = t
	}
	return spans
}
