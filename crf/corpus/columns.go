package corpus

import (
	"slices"
	"strings"

	"crfx/crf"
)

// split appends the columns of a row. Only spaces and tabs part them: an ideographic space may be a token.
func split(fields []string, line string) []string {
	start := 0
	for k := range len(line) {
		if c := line[k]; c == ' ' || c == '\t' {
			if k > start {
				fields = append(fields, line[start:k])
			}
			start = k + 1
		}
	}
	if start < len(line) {
		fields = append(fields, line[start:])
	}
	return fields
}

// splitAtTabs returns the columns of a row whose tokens may have spaces in them.
func splitAtTabs(line string) []string { return strings.Split(strings.TrimRight(line, " \t"), "\t") }

const documentStart = "-DOCSTART-"

// isEmpty reports whether a line parts sentences. In a file of one column, an ideographic space is a token.
func (r *Reader) isEmpty(line string) bool {
	if r.first.width == 1 {
		return strings.Trim(line, " \t") == ""
	}
	return strings.TrimSpace(line) == ""
}

func (r *Reader) addRow(s *Sentence, line string) (done bool, err error) {
	r.fields = split(r.fields[:0], line)
	switch {
	case r.fields[0] == documentStart && len(s.Cells) > 0:
		r.pending = []string{line}
		return true, nil
	case r.fields[0] == documentStart:
		s.Before = append(s.Before, line)
		return false, nil
	case r.number == r.first.titles || (len(s.Cells) == 0 && r.first.isComment(line, r.Model)):
		s.Comments = append(s.Comments, line)
		r.noteMarkup()
		return false, nil
	}
	fields, err := r.columns(line)
	if err != nil {
		return false, err
	}
	last := len(fields) - 1
	switch {
	case r.Untagged && r.Format == Columns && !r.hasNumberedLabel(len(fields)):
	case last == 0:
		return false, &Error{Problem: FewColumns, Line: r.number, Got: 1, Want: 2}
	case r.Format == LabelFirst:
		s.Labels, fields = append(s.Labels, fields[0]), fields[1:]
	default:
		s.Labels, fields = append(s.Labels, fields[last]), fields[:last]
	}
	s.Width, s.Cells = len(fields), append(s.Cells, fields...)
	return false, nil
}

// hasNumberedLabel reports whether a row for a model ends in a label that needs its name, and so cannot stay a cell.
func (r *Reader) hasNumberedLabel(width int) bool {
	return r.LabelNames != nil && r.Model != nil && width > r.Model.Width
}

// columns returns the columns of the latest line, which must be as many as the file's.
func (r *Reader) columns(line string) ([]string, error) {
	if r.first.width == 0 {
		r.first.width = len(r.fields)
	}
	width := r.first.width
	// "New York", a tab and nothing is one token without its label.
	lacksLast := r.first.tabs && strings.HasSuffix(line, "\t") && strings.Count(line, "\t") == width-1
	if len(r.fields) == width && !lacksLast {
		return r.fields, nil
	}
	fields := splitAtTabs(line)
	if len(fields) == width && width > 1 && fields[0] != "" {
		return fields, nil
	}
	if len(r.fields) == width-1 && strings.HasPrefix(line, "  ") {
		return nil, &Error{Problem: SpaceToken, Line: r.number}
	}
	if !lacksLast {
		fields = r.fields
	}
	return nil, &Error{Problem: Ragged, Line: r.number, Got: len(fields), Want: width}
}

// isComment reports whether a row before a sentence's first token is a comment, as "# id 17" is and "# O" is not.
func (s *sample) isComment(line string, m *Model) bool {
	if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
		return false
	}
	row := split(nil, line)
	if tabbed := splitAtTabs(line); s.tabs && len(tabbed) == s.width {
		row = tabbed // the token may have a space in it
	}
	last := row[len(row)-1]
	switch {
	case len(row) == 1 || s.labels[last] || (m != nil && slices.Contains(m.Labels, last)):
		return false
	case IsProbability(last):
		return true // the heading of a path in a tagger's output
	case isTypedTag(last) || (isCapitals(last) && crf.NewScheme([]string{last}).Foreign == nil):
		return false
	}
	hasKey := slices.ContainsFunc(row, hasEquals) && !s.labelsHaveEquals
	return len(row) != s.width || hasKey || (s.labelsAreTags && !isCapitals(last))
}

func isCapitals(field string) bool {
	return field == strings.ToUpper(field) && field != strings.ToLower(field)
}

func hasEquals(field string) bool { return strings.Contains(field, "=") }

// IsProbability reports whether a field is written as taggers write probabilities: 0.240962.
func IsProbability(field string) bool {
	return len(field) == len("0.000000") && field[1] == '.' && field[0] <= '1' && strings.Trim(field, "0123456789") == "."
}

// areTitles reports whether a row names its columns, as the first of a spreadsheet does.
func areTitles(row []string) bool {
	among := func(field, titles string) bool {
		return slices.Contains(strings.Fields(titles), strings.ToLower(field))
	}
	return among(row[0], "word words token tokens form text char 词 字 词语") && among(row[len(row)-1],
		"label labels tag tags ner ner_tag ner_tags pos upos chunk pred predicted prediction 标签 标记 词性")
}
