package corpus

import (
	"slices"
	"strings"
)

// extractor is templates made ready to expand. Rule k comes from template k.
type extractor struct {
	rules []rule
	views []view
	width int // the columns that a token needs
	reach int // the furthest offset
}

// view is a way of reading a token, which the rules that differ only in offsets share.
type view struct {
	of   Template
	read func(word string) (string, bool)
}

// rule spells an attribute as text, a token's view, text, another view … and a tail.
type rule struct {
	kind   Kind
	edge   bool
	padded bool // whether it reads CRF++'s padding outside the sentence, rather than fail
	pieces []piece
	tail   string
}

type piece struct {
	before       string
	view, offset int
}

func compile(templates []Template) (*extractor, error) {
	x := &extractor{}
	for _, t := range templates {
		r, err := x.rule(t)
		if err != nil {
			return nil, err
		}
		r.kind, r.edge = t.Kind, t.IsEdge()
		for _, p := range r.pieces {
			x.reach = max(x.reach, p.offset, -p.offset)
		}
		x.rules = append(x.rules, r)
	}
	return x, nil
}

func (x *extractor) rule(t Template) (r rule, err error) {
	switch t.Kind {
	case Macro:
		return x.macroRule(t)
	case Bias, Start, Stop, Transitions:
		return rule{tail: string(t.Kind)}, nil
	}
	read, valued := t.reader()
	tooFar := func(offset int) bool { return offset < -MaxOffset || offset > MaxOffset }
	if read == nil || t.Column < 0 || t.Column >= MaxColumns || slices.ContainsFunc(t.Offsets, tooFar) {
		return r, &Error{Problem: BadTemplate, Line: t.Line, Text: t.String()}
	}
	before, between := t.String(), ""
	if valued {
		before, between = before+"=", "|"
	}
	for _, offset := range t.offsets() {
		r.pieces = append(r.pieces, piece{before: before, view: x.view(t), offset: offset})
		before = between
	}
	return r, nil
}

func (t Template) offsets() []int {
	if len(t.Offsets) == 0 {
		return []int{0}
	}
	return t.Offsets
}

func (x *extractor) view(t Template) int {
	k := slices.IndexFunc(x.views, func(v view) bool {
		return v.of.Kind == t.Kind && v.of.Column == t.Column && v.of.Size == t.Size &&
			v.of.Match == t.Match && slices.Equal(v.of.Words, t.Words)
	})
	if k < 0 {
		read, _ := t.reader()
		k, x.views, x.width = len(x.views), append(x.views, view{of: t, read: read}), max(x.width, t.Column+1)
	}
	return k
}

// span returns the tokens, counted from 0, at which the rule may apply in a sentence of n.
func (r *rule) span(n int) (first, end int) {
	first, end = 0, n
	switch {
	case r.edge:
		first = 1
	case r.kind == Start:
		end = 1
	case r.kind == Stop:
		first = n - 1
	}
	for _, p := range r.pieces {
		if !r.padded {
			first, end = max(first, -p.offset), min(end, n-p.offset)
		}
	}
	return first, end
}

// name spells the rule's attribute at a token, counted from 0.
func (r *rule) name(x *extractor, s *Sentence, token int) (string, bool) {
	if first, end := r.span(s.Len()); token < first || token >= end {
		return "", false
	}
	var name strings.Builder
	for _, p := range r.pieces {
		value, ok := x.read(s, p.view, token+p.offset)
		if !ok {
			return "", false
		}
		name.WriteString(p.before)
		name.WriteString(value)
	}
	name.WriteString(r.tail)
	return name.String(), true
}

func (x *extractor) read(s *Sentence, view, token int) (string, bool) {
	if token < 0 || token*s.Width >= len(s.Cells) {
		return padding(token, s.Len()), true
	}
	v := &x.views[view]
	return v.read(s.Cells[token*s.Width+v.of.Column])
}
