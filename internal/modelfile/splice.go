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
	return f.WithAll([]Change{{keys, value}})
}

// Change is a value for the place that keys lead to.
type Change struct {
	Keys  []string
	Value string
}

// WithAll is With for many values at once. No two of them may add the same key.
func (f *File) WithAll(changes []Change) (*File, error) {
	cuts := make([]cut, len(changes))
	for k, change := range changes {
		var err error
		if cuts[k], err = f.cutFor(change.Keys, change.Value); err != nil {
			return nil, err
		}
	}
	return f.splice(cuts...)
}

// cut is a stretch of the text, and what takes its place.
type cut struct {
	from, to int
	text     string
}

func (f *File) cutFor(keys []string, value string) (cut, error) {
	node := f.Root()
	for depth, key := range keys {
		at := node.place(key, isUsersName(keys, depth))
		if at < 0 {
			return f.adding(node, keys[depth:], value)
		}
		if depth == len(keys)-1 {
			return f.replacing(node.yaml, at, value), nil
		}
		node = node.child(node.yaml.Content[at], key)
	}
	return cut{}, nil
}

func (f *File) replacing(parent *yaml.Node, at int, value string) cut {
	old := parent.Content[at]
	from, to := f.start(old), f.end(old)
	if old.Anchor != "" {
		value = "&" + old.Anchor + " " + value
	}
	// A block below its key, or nothing after it, gives way to a value on the key's line.
	if parent.Kind == yaml.MappingNode && (old.Line != parent.Content[at-1].Line || from == to) {
		from, value = f.end(parent.Content[at-1]), ": "+value
	}
	return cut{from, to, value}
}

func (f *File) adding(parent Node, keys []string, value string) (cut, error) {
	if !parent.IsMap() {
		return cut{}, say.At(f.Name, parent.line, say.Fail("there is no place for {1} here", "这里没有放 {1} 的位置", say.Quote(keys[0])))
	}
	entry := Scalar(keys[len(keys)-1]) + ": " + value
	for _, key := range slices.Backward(keys[:len(keys)-1]) {
		entry = Scalar(key) + ": {" + entry + "}"
	}
	content := parent.yaml.Content
	if len(content) == 0 {
		at := f.end(parent.yaml) - 1
		return cut{at, at, entry}, nil
	}
	at := f.end(content[len(content)-1])
	if parent.yaml.Style&yaml.FlowStyle != 0 {
		return cut{at, at, ", " + entry}, nil
	}
	newline := "\n"
	if strings.Contains(f.Text, "\r\n") {
		newline = "\r\n"
	}
	at = f.lineEnd(at)
	return cut{at, at, newline + strings.Repeat(" ", content[0].Column-1) + entry}, nil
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
	return f.splice(cut{from, to, ""})
}

func (f *File) splice(cuts ...cut) (*File, error) {
	slices.SortStableFunc(cuts, func(a, b cut) int { return a.from - b.from })
	var text strings.Builder
	done := 0
	for _, c := range cuts {
		if c.from < done {
			return nil, say.At(f.Name, 1+strings.Count(f.Text[:c.from], "\n"), say.Fail(
				"an alias shares this value between places that now need different ones. Write it out in each.", "这个值通过别名被多处共用，而这几处现在需要不同的值。请在每一处分别写出。"))
		}
		text.WriteString(f.Text[done:c.from])
		text.WriteString(c.text)
		done = c.to
	}
	return Parse(f.Name, text.String()+f.Text[done:])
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
