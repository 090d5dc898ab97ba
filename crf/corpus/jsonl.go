package corpus

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const tokensKey = "tokens"

// labelKeys are the usual keys of labels, in order of preference.
var labelKeys = []string{"ner_tags", "tags", "labels", "ner", "pos_tags", "upos", "chunk_tags"}

// corpusInJSON matches the start of a list of objects, or a first line with tokens or a text.
var corpusInJSON = regexp.MustCompile(`^[\x{feff}\s]*(\[\s*\{|\{\s*"text"\s*:|\{.*"tokens"\s*:)`)

// IsJSONLines reports whether a file that starts with these bytes is meant as a corpus in JSON, of which only JSON Lines is read.
func IsJSONLines(head []byte) bool { return corpusInJSON.Match(head) }

// jsonLabel is a string, or a number in its shortest form: pandas may write 1 as 1.0.
type jsonLabel string

func (l *jsonLabel) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(l))
	}
	var number *float64 // nil for null
	err := json.Unmarshal(text, &number)
	if number != nil {
		*l = jsonLabel(strconv.FormatFloat(*number, 'f', -1, 64))
	}
	return err
}

func (r *Reader) addJSON(s *Sentence, line string) error {
	var object map[string]json.RawMessage
	var tokens []string
	if json.Unmarshal([]byte(line), &object) != nil || json.Unmarshal(object[tokensKey], &tokens) != nil {
		return &Error{Problem: BadJSON, Line: r.number}
	}
	if k := slices.IndexFunc(tokens, fitsNoColumn); k >= 0 {
		return &Error{Problem: BadToken, Line: r.number, Text: tokens[k]}
	}
	s.Cells = append(s.Cells, tokens...)
	if k := slices.IndexFunc(labelKeys, func(key string) bool { return object[key] != nil }); k >= 0 && r.LabelKey == "" {
		r.LabelKey = labelKeys[k]
	}
	if object[r.LabelKey] == nil && r.Untagged {
		return nil
	}
	var labels []jsonLabel
	if json.Unmarshal(object[r.LabelKey], &labels) != nil {
		return &Error{Problem: NoLabelKey, Line: r.number, Text: r.LabelKey}
	}
	if len(labels) != len(tokens) {
		return &Error{Problem: Unpaired, Line: r.number, Text: r.LabelKey, Got: len(labels), Want: len(tokens)}
	}
	for k, label := range labels {
		if fitsNoColumn(string(label)) {
			return &Error{Problem: Unlabelled, Line: r.number, Text: tokens[k]}
		}
		s.Labels = append(s.Labels, string(label))
	}
	return nil
}

func fitsNoColumn(text string) bool { return text == "" || strings.ContainsAny(text, "\t\r\n") }
