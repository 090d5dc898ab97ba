package modelfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"crfx/internal/say"
)

// With returns the file with the value that keys lead to replaced by some YAML on
// one line. Missing keys are added. Every other character of the text stays as it is.
func (f *File) With(keys []string, value string) (*File, error) {
	node := f.Root()
	for depth, key := range keys {
		at := node.place(key, depth == 1 && keys[0] == "set")
		if at < 0 {
			return f.adding(node, keys[depth:], value)
		}
		if depth == len(keys)-1 {
			return f.replacing(node.yaml, at, value)
		}
		node = node.child(node.yaml.Content[at], key)
	}
	return f, nil
}

func (f *File) replacing(parent *yaml.Node, at int, value string) (*File, error) {
	old := parent.Content[at]
	from, to := f.start(old), f.end(old)
	if old.Anchor != "" {
		value = "&" + old.Anchor + " " + value
	}
	// A block below its key, or nothing after it, gives way to a value on the key's line.
	if parent.Kind == yaml.MappingNode && (old.Line != parent.Content[at-1].Line || from == to) {
		from, value = f.end(parent.Content[at-1]), ": "+value
	}
	return f.splice(from, to, value)
}

func (f *File) adding(parent Node, keys []string, value string) (*File, error) {
	if !parent.IsMap() {
		return nil, say.At(f.Name, parent.line, say.Fail("there is no place for {1} here", "这里没有放 {1} 的位置", say.Quote(keys[0])))
	}
	entry := Scalar(keys[len(keys)-1]) + ": " + value
	for _, key := range slices.Backward(keys[:len(keys)-1]) {
		entry = Scalar(key) + ": {" + entry + "}"
	}
	content := parent.yaml.Content
	if len(content) == 0 {
		at := f.end(parent.yaml) - 1
		return f.splice(at, at, entry)
	}
	at := f.end(content[len(content)-1])
	if parent.yaml.Style&yaml.FlowStyle != 0 {
		return f.splice(at, at, ", "+entry)
	}
	newline := "\n"
	if strings.Contains(f.Text, "\r\n") {
		newline = "\r\n"
	}
	at = f.lineEnd(at)
	return f.splice(at, at, newline+strings.Repeat(" ", content[0].Column-1)+entry)
}

// Without returns the file with a top-level key and its value taken out, if it has them.
func (f *File) Without(key string) (*File, error) {
	at, content := f.Root().place(key, false), f.root.Content
	if at < 0 {
		return f, nil
	}
	from, to := f.start(content[at-1]), f.end(content[at])
	switch {
	case f.root.Style&yaml.FlowStyle == 0:
		from = strings.LastIndexAny(f.Text[:from], "\r\n") + 1
		to = f.lineEnd(to)
		to = len(f.Text) - len(strings.TrimPrefix(strings.TrimPrefix(f.Text[to:], "\r"), "\n"))
	case at+1 < len(content):
		to = f.start(content[at+1])
	case at > 1:
		from = f.end(content[at-2])
	}
	return f.splice(from, to, "")
}

func (f *File) splice(from, to int, text string) (*File, error) {
	return Parse(f.Name, f.Text[:from]+text+f.Text[to:])
}

func (f *File) lineEnd(at int) int {
	if length := strings.IndexAny(f.Text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(f.Text)
}

// start returns the offset at which a node begins, with its anchor if it has one.
func (f *File) start(node *yaml.Node) (at int) {
	for range node.Line - 1 {
		if at = f.lineEnd(at) + 1; strings.HasPrefix(f.Text[at-1:], "\r\n") {
			at++
		}
		at = min(at, len(f.Text))
	}
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.Text[at:])
		at += size
	}
	return at
}

// end returns the offset just past a node. YAML records only where nodes begin.
func (f *File) end(node *yaml.Node) int {
	at := f.start(node)
	if node.Kind == yaml.AliasNode {
		return at + len("*") + len(node.Value)
	}
	if len(node.Content) > 0 {
		at = f.end(node.Content[len(node.Content)-1])
	}
	if node.Kind == yaml.ScalarNode {
		return f.scalarEnd(node, at)
	}
	for ; node.Style&yaml.FlowStyle != 0 && at < len(f.Text); at++ {
		switch f.Text[at] {
		case '#':
			at = f.lineEnd(at)
		case ']', '}':
			return at + 1
		}
	}
	return min(at, len(f.Text))
}

func (f *File) scalarEnd(node *yaml.Node, at int) int {
	text := f.Text
	for at < len(text) && (text[at] == '&' || text[at] == '!') { // an anchor or a tag
		after := strings.TrimLeftFunc(text[at:], func(r rune) bool { return !unicode.IsSpace(r) })
		at = len(text) - len(strings.TrimLeftFunc(after, unicode.IsSpace))
	}
	switch {
	case node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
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
		at = f.lineEnd(at)
	}
	// Folding changes only white space, so the value's words follow one another in the text.
	for word := range strings.FieldsSeq(node.Value) {
		at = min(len(text), at+max(0, strings.Index(text[at:], word))+len(word))
	}
	return at
}
