package modelfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// layout finds where nodes stand in a text. YAML records only where they begin, as a line and a column in characters.
type layout struct {
	text, newline string
	// lines holds how many characters come before each line, and milestones the offset of every stride-th character.
	lines, milestones []int
}

const stride = 64

func newLayout(text string) *layout {
	l, count := &layout{text: text, newline: "\n", lines: []int{0}}, 0
	if strings.Contains(text, "\r\n") {
		l.newline = "\r\n"
	}
	for at, r := range text + " " { // a node may begin where the text ends
		if count%stride == 0 {
			l.milestones = append(l.milestones, at)
		}
		count++
		if r == '\n' || (r == '\r' && !strings.HasPrefix(text[at:], "\r\n")) {
			l.lines = append(l.lines, count)
		}
	}
	return l
}

// start returns the offset at which a node begins, with its anchor or tag if it has one.
func (l *layout) start(node *yaml.Node) int {
	if node.Line > len(l.lines) {
		return len(l.text)
	}
	count := l.lines[node.Line-1] + node.Column - 1
	at := l.milestones[count/stride]
	for range count % stride {
		_, size := utf8.DecodeRuneInString(l.text[at:])
		at += size
	}
	return at
}

// end returns the offset just past a node.
func (l *layout) end(node *yaml.Node) int {
	at := l.start(node)
	switch {
	case node.Kind == yaml.AliasNode:
		return at + len("*") + len(node.Value)
	case node.Kind == yaml.ScalarNode:
		return l.scalarEnd(node, at)
	case len(node.Content) > 0:
		at = l.end(node.Content[len(node.Content)-1])
	}
	for ; isFlow(node) && at < len(l.text); at++ {
		switch l.text[at] {
		case '#':
			at = l.lineEnd(at)
		case ']', '}':
			return at + 1
		}
	}
	return min(at, len(l.text))
}

func (l *layout) scalarEnd(node *yaml.Node, at int) int {
	text := l.text
	if node.Value != "" || isQuoted(node) {
		at = l.pastProperties(at)
	}
	switch {
	case isQuoted(node):
		quote := text[at]
		for at++; at < len(text); at++ {
			if (quote == '"' && text[at] == '\\') || (quote == '\'' && strings.HasPrefix(text[at:], "''")) {
				at++
			} else if text[at] == quote {
				return at + 1
			}
		}
		return len(text)
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at = l.lineEnd(at)
	}
	// Folding changes only white space, so the value's words follow one another in the text.
	for word := range strings.FieldsSeq(node.Value) {
		at = min(len(text), at+max(0, strings.Index(text[at:], word))+len(word))
	}
	return at
}

// pastProperties skips the anchor and the tag at the start of a node, and any comments after them.
func (l *layout) pastProperties(at int) int {
	for at < len(l.text) && strings.ContainsRune("&!#", rune(l.text[at])) {
		rest := strings.TrimLeftFunc(l.text[at:], func(r rune) bool { return !unicode.IsSpace(r) })
		if l.text[at] == '#' {
			rest = l.text[l.lineEnd(at):]
		}
		at = len(l.text) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
	}
	return at
}

func (l *layout) lineStart(at int) int { return strings.LastIndexAny(l.text[:at], "\r\n") + 1 }

func (l *layout) lineEnd(at int) int {
	if length := strings.IndexAny(l.text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(l.text)
}

// entryStart returns where a mapping's entry begins: at its key, or at the ? before it.
func (l *layout) entryStart(key *yaml.Node) int {
	at := l.start(key)
	if before := strings.TrimRight(l.text[:at], " "); strings.HasSuffix(before, "?") {
		return len(before) - 1
	}
	return at
}

// lineBreak returns what starts a new line for an entry in line with another.
func (l *layout) lineBreak(key *yaml.Node) string {
	at := l.entryStart(key)
	indent := strings.Repeat(" ", at-l.lineStart(at))
	return l.newline + indent
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isQuoted(node *yaml.Node) bool {
	return node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0
}
