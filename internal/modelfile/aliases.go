package modelfile

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"crfx/internal/textfile"
)

// unshared returns the file with the same values, in which those that the paths lead to stand in one place only.
// It writes out each alias on the way to one of them, and each alias of something that holds one or that one holds.
func (f *File) unshared(paths ...[]string) (*File, error) {
	if len(f.aliases) == 0 {
		return f, nil
	}
	touched := map[*yaml.Node]bool{}
	for _, keys := range paths {
		f.touch(keys, touched)
	}
	var cuts []cut
	l, written, size := newLayout(f.Text), map[*yaml.Node]string{}, len(f.Text)
	for _, alias := range f.aliases {
		if !touched[alias] && !touched[alias.Alias] {
			continue
		}
		if written[alias.Alias] == "" {
			var line strings.Builder
			writeOut(&line, alias.Alias)
			written[alias.Alias] = line.String()
		}
		size += len(written[alias.Alias])
		if size > textfile.MaxSize {
			return nil, f.tooLarge()
		}
		cuts = append(cuts, cut{l.start(alias), l.end(alias), written[alias.Alias]})
	}
	if cuts == nil {
		return f, nil
	}
	return f.splice(cuts...)
}

// touch marks the nodes on the way that keys lead, up to the first alias, and the anchors within the value at its end.
func (f *File) touch(keys []string, touched map[*yaml.Node]bool) {
	node := f.Root()
	for depth, key := range keys {
		at := node.place(key, isUsersName(keys, depth))
		if at < 0 {
			return
		}
		next := node.yaml.Content[at]
		if depth == len(keys)-1 {
			touchAnchors(next, touched)
			return
		}
		touched[next] = true
		if next.Kind == yaml.AliasNode {
			return
		}
		node = node.child(next, key)
	}
}

func touchAnchors(node *yaml.Node, touched map[*yaml.Node]bool) {
	if node.Anchor != "" {
		touched[node] = true
	}
	for _, child := range node.Content {
		touchAnchors(child, touched)
	}
}

// writeOut writes a value on one line, with no anchor or alias in it. It gives up past the size of a file.
func writeOut(line *strings.Builder, node *yaml.Node) {
	switch {
	case line.Len() > textfile.MaxSize:
	case node.Kind == yaml.AliasNode:
		writeOut(line, node.Alias)
	case node.Kind == yaml.ScalarNode && isQuoted(node):
		line.WriteString(strconv.Quote(node.Value))
	case node.Kind == yaml.ScalarNode:
		line.WriteString(Scalar(node.Value))
	default:
		opening, closing, separators := "[", "]", [2]string{", ", ", "}
		if node.Kind == yaml.MappingNode {
			opening, closing, separators = "{", "}", [2]string{", ", ": "}
		}
		line.WriteString(opening)
		for k, child := range node.Content {
			if k > 0 {
				line.WriteString(separators[k%2])
			}
			writeOut(line, child)
		}
		line.WriteString(closing)
	}
}
