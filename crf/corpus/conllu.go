package corpus

import (
	"slices"
	"strconv"
	"strings"
)

// The columns of CoNLL-U.
const (
	conlluID    = 0
	conlluForm  = 1
	conlluUPOS  = 3
	conlluXPOS  = 4
	conlluHead  = 6
	conlluWidth = 10
)

// splitCoNLLU appends the columns of a row. Tabs part them, so FORM and MISC may have spaces; a row without tabs is split at spaces.
func splitCoNLLU(fields []string, line string) []string {
	line = strings.TrimSpace(line)
	if !strings.Contains(line, "\t") {
		return split(fields, line)
	}
	return slices.AppendSeq(fields, strings.SplitSeq(line, "\t"))
}

func isCoNLLURow(line string) bool {
	fields := splitCoNLLU(nil, line)
	if len(fields) != conlluWidth || strings.Trim(fields[conlluID], "0123456789-.") != "" {
		return false
	}
	_, err := strconv.Atoi(fields[conlluHead])
	return err == nil || fields[conlluHead] == "_"
}

// isCoNLLU also holds where the comments say so and the rows are wrong, lest their numbers be learned as words.
func (s *sample) isCoNLLU() bool {
	declared := slices.ContainsFunc(s.comments, func(line string) bool { return strings.HasPrefix(line, "# global.columns") })
	numbered := s.rows[0][conlluID] == "1" || strings.HasPrefix(s.rows[0][conlluID], "1-")
	fitting := len(slices.DeleteFunc(slices.Clone(s.lines), func(line string) bool { return !isCoNLLURow(line) }))
	return declared || (numbered && fitting > 0) || 2*fitting > len(s.lines)
}

// hasXPOSOf reports whether a model knows more of the sample's XPOS than of its UPOS, as one trained on the Penn Treebank does.
func (s *sample) hasXPOSOf(m *Model) bool {
	known := func(column int) (count int) {
		for _, line := range s.lines {
			if fields := splitCoNLLU(nil, line); len(fields) == conlluWidth && slices.Contains(m.Labels, fields[column]) {
				count++
			}
		}
		return count
	}
	return known(conlluXPOS) > known(conlluUPOS)
}

func (r *Reader) addCoNLLU(s *Sentence, line string) error {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil
	}
	r.fields = splitCoNLLU(r.fields[:0], line)
	if len(r.fields) != conlluWidth {
		return &Error{Problem: Ragged, Line: r.number, Got: len(r.fields), Want: conlluWidth}
	}
	id, form, label := r.fields[conlluID], r.fields[conlluForm], r.fields[conlluUPOS]
	if r.XPOS {
		label = r.fields[conlluXPOS]
	}
	from, to, isRange := strings.Cut(id, "-")
	first, err := strconv.Atoi(from)
	switch {
	case strings.Contains(id, "."): // an empty node
	case err != nil || (first == 1 && len(s.Cells) > 0):
		return &Error{Problem: Misnumbered, Line: r.number, Text: id, Want: len(s.Cells) + 1}
	case isRange:
		last, _ := strconv.Atoi(to)
		s.Contractions = append(s.Contractions, Contraction{Form: form, First: first, Last: last})
	case label == "" || (label == "_" && !r.Untagged):
		return &Error{Problem: Unlabelled, Line: r.number, Text: form}
	default:
		s.Width, s.Cells, s.Labels = 1, append(s.Cells, form), append(s.Labels, label)
	}
	return nil
}
