package corpus

import (
	"regexp"
	"strings"
	"sync"
)

// addLine reads a whole sentence.
func (r *Reader) addLine(s *Sentence, line string) error {
	s.Width = 1
	switch {
	case strings.TrimSpace(line) == "":
	case r.Format == Text:
		return r.addText(s, line)
	case r.Format == JSONLines:
		return r.addJSON(s, line)
	case r.Format == Slashed:
		return r.addSlashed(s, strings.Fields(line))
	default:
		for word := range strings.FieldsSeq(line) {
			s.addSegment(word)
		}
	}
	return nil
}

func (r *Reader) addText(s *Sentence, line string) error {
	if r.Model == nil || !r.Untagged {
		return &Error{Problem: Unlabelled, Line: r.number, Text: strings.Fields(line)[0]}
	}
	tokens, complete := r.Model.Tokenize(line)
	if !complete {
		return &Error{Problem: WrongWidth, Line: r.number, Got: 1, Want: r.Model.Width}
	}
	s.Width, s.Cells = tokens.Width, tokens.Cells
	return nil
}

// The People's Daily corpus numbers its lines, and brackets compounds: [北京/ns 大学/n]nt, or …]/nt.
var (
	lineNumber  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{8}-\d+-\d+-\d+/m$`) })
	compoundEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+/\w+)((?:\]/?\w*)+)$`) })
)

func (r *Reader) addSlashed(s *Sentence, words []string) error {
	hasMarkup := lineNumber().MatchString(words[0])
	if hasMarkup {
		words = words[1:]
	}
	for _, word := range words {
		whole, closed := word, 0
		if strings.Contains(word, "]") {
			if parts := compoundEnd().FindStringSubmatch(word); parts != nil {
				word, closed, hasMarkup = parts[1], strings.Count(parts[2], "]"), true
			}
		}
		slash := strings.LastIndexByte(word, '/')
		if slash < 1 || slash == len(word)-1 {
			return &Error{Problem: Unlabelled, Line: r.number, Text: word}
		}
		s.Cells, s.Labels = append(s.Cells, word[:slash]), append(s.Labels, word[slash+1:])
		for range closed {
			if !dropOpeningBracket(s.Cells) {
				return &Error{Problem: Unopened, Line: r.number, Text: whole}
			}
		}
	}
	if hasMarkup {
		r.noteMarkup()
	}
	return nil
}

// dropOpeningBracket takes the latest one off its token. A bracket that nothing closes stays, as part of the text.
func dropOpeningBracket(tokens []string) bool {
	for k := len(tokens) - 1; k >= 0; k-- {
		if len(tokens[k]) > 1 && tokens[k][0] == '[' && !strings.HasSuffix(tokens[k], "]") {
			tokens[k] = tokens[k][1:]
			return true
		}
	}
	return false
}

func (s *Sentence) addSegment(word string) {
	first := len(s.Cells)
	for character := range strings.SplitSeq(word, "") {
		s.Cells, s.Labels = append(s.Cells, character), append(s.Labels, "M")
	}
	if last := len(s.Cells) - 1; last == first {
		s.Labels[first] = "S"
	} else {
		s.Labels[first], s.Labels[last] = "B", "E"
	}
}
