package modelfile

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"
)

// asJSON writes a value on one line. What is not a JSON number is a string, so 1/3 and -inf keep their meaning.
func asJSON(node *yaml.Node) string {
	node = resolved(node)
	var items []string
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			items = append(items, asJSON(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case yaml.MappingNode:
		return "{" + strings.Join(jsonEntries(node), ", ") + "}"
	}
	var number json.Number
	if node.Style == 0 && json.Unmarshal([]byte(node.Value), &number) == nil && number != "" {
		return node.Value
	}
	return jsonString(node.Value)
}

func jsonEntries(mapping *yaml.Node) (entries []string) {
	for at := 0; at < len(mapping.Content); at += 2 {
		entries = append(entries, jsonString(resolved(mapping.Content[at]).Value)+": "+asJSON(mapping.Content[at+1]))
	}
	return entries
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // any string can be
	return string(quoted)
}

// inJSON returns the file as JSON, which has no place for its remarks.
func (f *File) inJSON() (*File, error) {
	if json.Valid([]byte(f.Text)) {
		return f, nil
	}
	return f.Sibling(f.Name, "{\n  "+strings.Join(jsonEntries(f.root), ",\n  ")+"\n}\n")
}
