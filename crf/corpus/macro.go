package corpus

import (
	"strconv"
	"strings"
)

// ParseTemplates reads a CRF++ template file: U and B lines with %x[row,col]
// macros, and remarks after a # at the start of a line. The error is an [*Error].
func ParseTemplates(text string) ([]Template, error) {
	var templates []Template
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			templates = append(templates, Template{Kind: Macro, Pattern: line, Line: number})
		}
	}
	if len(templates) == 0 {
		return nil, &Error{Problem: NoTemplates}
	}
	_, err := compile(templates)
	return templates, err
}

// MaxOffset is the furthest that a template may look from its position.
const MaxOffset = 100

// macroRule splits a CRF++ line at its macros.
func (x *extractor) macroRule(t Template) (rule, error) {
	r := rule{padded: true}
	if !strings.HasPrefix(t.Pattern, "U") && !t.IsEdge() {
		return r, &Error{Problem: BadTemplate, Line: t.Line, Text: t.Pattern}
	}
	for rest := t.Pattern; ; {
		before, after, found := strings.Cut(rest, "%")
		if !found {
			r.tail = before
			return r, nil
		}
		inside, isMacro := strings.CutPrefix(after, "x[")
		inside, rest, found = strings.Cut(inside, "]")
		row, col, _ := strings.Cut(inside, ",")
		offset, rowErr := strconv.Atoi(strings.TrimSpace(row))
		column, colErr := strconv.Atoi(strings.TrimSpace(col))
		inRange := 0 <= column && column < MaxColumns && -MaxOffset <= offset && offset <= MaxOffset
		if !isMacro || !found || rowErr != nil || colErr != nil || !inRange {
			return r, &Error{Problem: BadMacro, Line: t.Line, Text: "%" + strings.TrimSuffix(after, rest)}
		}
		r.pieces = append(r.pieces, piece{before: before, view: x.view(Template{Kind: Word, Column: column, Line: t.Line}), offset: offset})
	}
}

// padding is what a macro reads outside a sentence of n tokens: _B-1 before it, _B+1 after.
func padding(token, n int) string {
	if token < 0 {
		return "_B" + strconv.Itoa(token)
	}
	return "_B+" + strconv.Itoa(token-n+1)
}
