package corpus

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"crfx/crf"
)

// begin settles the format and the number of columns from the first lines.
func (r *Reader) begin() error {
	head, err := r.head()
	if err != nil {
		return err
	}
	r.lines = bufio.NewScanner(r.in)
	r.lines.Buffer(make([]byte, sampleSize), MaxLine)
	r.lines.Split(scanLines)
	r.first = takeSample(head)
	switch {
	case r.Format != "":
	case len(bytes.TrimSpace(head)) == 0 && r.Model != nil && r.Untagged:
		r.Format = Text
	case len(r.first.rows) == 0:
		r.Format = Columns
	case r.first.isJSON():
		r.Format = JSONLines
	case r.first.isCoNLLU():
		r.Format = CoNLLU
	case r.first.isQuoted():
		err = &Error{Problem: Quoted, Line: r.first.line}
	case r.Model != nil:
		r.Format, err = r.first.formatFor(r.Model, r.Untagged)
	default:
		r.Format, err = r.first.format()
	}
	if r.Format == CoNLLU && r.Model != nil && !r.XPOS {
		r.XPOS = r.first.hasXPOSOf(r.Model)
	}
	return err
}

// isJSON also holds for JSON that is no corpus, which the reader then refuses.
func (s *sample) isJSON() bool {
	start := strings.Join(slices.Concat(s.rows[:min(3, len(s.rows))]...), "")
	key, _, found := strings.Cut(strings.TrimPrefix(start, "["), `":`)
	return found && strings.HasPrefix(key, `{"`) && !strings.Contains(key[2:], `"`)
}

// isQuoted reports whether every column is in quotes, which would be learned as part of tokens and labels.
func (s *sample) isQuoted() bool {
	isBare := func(field string) bool { return len(field) < 3 || field[0] != '"' || field[len(field)-1] != '"' }
	return s.width > 1 && s.share(func(row []string) bool { return slices.ContainsFunc(row, isBare) }) == 0
}

// labelsComeFirst reports whether the first column holds the tags of a scheme, and the last does not.
func (s *sample) labelsComeFirst() bool {
	firsts := s.firsts()
	scheme := crf.NewScheme(firsts)
	firstsAreTags := scheme.Foreign == nil && (slices.ContainsFunc(firsts, isTypedTag) || scheme.Rule != crf.NoRule)
	return s.width > 1 && !s.labelsAreTags && firstsAreTags
}

// labelsMayComeFirst reports whether the last column varies as words do, and the first as labels do.
func (s *sample) labelsMayComeFirst() bool {
	const tooManyForChance = 20
	firsts := s.firsts()
	numbered := slices.Contains(firsts, "1") && slices.Contains(firsts, "2")
	return !numbered && len(s.labels) >= tooManyForChance && len(s.labels) > 2*len(firsts)
}

// isCRFsuite reports whether rows are a label and then attributes, such as w[0]=He or __BOS__.
func (s *sample) isCRFsuite() bool {
	first := s.labelsComeFirst()
	return (first && !s.even(0.8)) || s.share(func(row []string) bool {
		attributes := 0
		for _, field := range row[1:] {
			if strings.Contains(field, "]=") || field == "__BOS__" {
				return true
			}
			if strings.IndexByte(field, '=') > 0 {
				attributes++
			}
		}
		return attributes == len(row)-1 && (attributes > 1 || (attributes == 1 && first))
	}) > 0.5
}

func (s *sample) isSlashed() bool {
	return s.share(func(row []string) bool {
		return !slices.ContainsFunc(row, func(field string) bool { return strings.LastIndexByte(field, '/') < 1 })
	}) > 0.5
}

// isUnderscored reports whether rows are sentences of word_LABEL.
func (s *sample) isUnderscored() bool {
	isBare := func(field string) bool {
		join := strings.LastIndexByte(field, '_')
		return join < 1 || join == len(field)-1 || isTypedTag(field)
	}
	return s.share(func(row []string) bool { return !slices.ContainsFunc(row, isBare) }) > 0.5
}

// isCommaSeparated reports whether most rows have commas, and no spaces or tabs.
func (s *sample) isCommaSeparated() bool {
	return s.share(func(row []string) bool { return len(row) == 1 && strings.Contains(row[0], ",") }) > 0.5
}

func hasHan(field string) bool {
	return strings.ContainsFunc(field, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// format tells the format of a labelled corpus.
func (s *sample) format() (Format, error) {
	switch {
	case s.isSlashed():
		return Slashed, nil
	case s.isCommaSeparated():
		return "", &Error{Problem: Commas, Line: s.line}
	case s.isUnderscored():
		return "", &Error{Problem: Underscored, Line: s.line}
	case s.isCRFsuite():
		return "", &Error{Problem: CRFsuite, Line: s.line}
	case s.labelsComeFirst():
		return LabelFirst, nil
	case s.even(0.95) && s.labelsMayComeFirst() && (s.gaps || !slices.ContainsFunc(s.firsts(), hasHan)):
		return "", &Error{Problem: WhichLabel, Line: s.line}
	case s.share(func(row []string) bool { return slices.ContainsFunc(row[1:], hasHan) }) < 0.5:
		return Columns, nil
	case s.share(func(row []string) bool {
		c := row[len(row)-1][0]
		return c < utf8.RuneSelf && unicode.IsLetter(rune(c))
	}) > 0.8:
		return Columns, nil // the labels are in Latin letters
	case !s.even(0.8) || s.share(func(row []string) bool { return strings.Contains("。！？.!?", row[len(row)-1]) }) > 0.5:
		return Segmented, nil
	case s.gaps:
		return Columns, nil
	}
	return "", &Error{Problem: Ambiguous, Line: s.line}
}

// formatFor tells the format of what a model is to tag.
func (s *sample) formatFor(m *Model, untagged bool) (Format, error) {
	isLabel := func(field string) bool { // a full stop may be a label, but also ends sentences
		named := []string{field}
		return strings.ContainsFunc(field, isAlphanumeric) && m.Rename(named) == nil && slices.Contains(m.Labels, named[0])
	}
	endsInLabel := s.share(func(row []string) bool {
		last := row[len(row)-1]
		return len(row) > 1 && (isLabel(last) || isTypedTag(last))
	}) >= 0.5
	startsWithLabel := s.share(func(row []string) bool { return len(row) > 1 && isLabel(row[0]) }) > 0.8
	const tooManyForChance = 10
	manyEven := len(s.rows) >= tooManyForChance && s.even(0.9)
	oneTokenARow := s.share(func(row []string) bool {
		return len(row) >= m.Columns() && len(row) <= m.Width && (!m.Characters || utf8.RuneCountInString(row[0]) == 1)
	}) >= 0.8
	shortWords := s.share(func(row []string) bool {
		return len(row) > 1 && utf8.RuneCountInString(strings.Join(row, "")) <= 3*len(row)
	}) > 0.5
	hasLabel := func(word string) bool { return slices.Contains(m.Labels, word[strings.LastIndexByte(word, '/')+1:]) }
	switch {
	case s.isSlashed() && m.Width == 1 && s.share(func(row []string) bool { return slices.ContainsFunc(row, hasLabel) }) > 0.5:
		return Slashed, nil
	case startsWithLabel && s.isCRFsuite():
		return "", &Error{Problem: CRFsuite, Line: s.line}
	case startsWithLabel && s.even(0.9) && s.width == m.Width+1 && (m.Format == LabelFirst || s.labelsComeFirst()):
		return LabelFirst, nil
	case endsInLabel && s.width <= m.Width:
		return "", &Error{Problem: WrongWidth, Line: s.line, Got: s.width - 1, Want: m.Width}
	case endsInLabel:
		return Columns, nil
	case m.Format == Segmented && (shortWords || !untagged):
		return Segmented, nil
	case oneTokenARow && untagged && !s.isSlashed():
		return Columns, nil
	case s.width > m.Width && !untagged:
		return Columns, nil
	case s.width > m.Width && !s.isSlashed() && ((manyEven && s.gaps) || s.isTableFor(m)):
		return Columns, nil
	}
	return Text, nil
}

// isTableFor reports whether rows that are too few to go by their number are columns rather than sentences.
func (s *sample) isTableFor(m *Model) bool {
	tokenFirst := !m.Characters || s.share(func(row []string) bool { return utf8.RuneCountInString(row[0]) == 1 }) >= 0.8
	endsInCapitals := s.share(func(row []string) bool {
		return isCapitals(row[len(row)-1]) && strings.ContainsFunc(row[0], unicode.IsLower)
	}) > 0.5
	tabbed := s.tabs && s.share(func(row []string) bool { return strings.Contains(row[len(row)-1], " ") }) == 0
	// CRF++ reads nothing but columns, and its models do not say how many their corpus had.
	return s.even(1) && tokenFirst && (tabbed || (len(s.rows) > 1 && (m.fromCRFPP || endsInCapitals)))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isTypedTag reports whether a field is a label such as B-PER or PER-B, and no word such as e-mail or U-turn.
func isTypedTag(field string) bool {
	if !strings.ContainsAny(field, "-_") {
		return false
	}
	tag := crf.NewScheme([]string{field}).Tags[0]
	return tag.Type != "" && (field == strings.ToUpper(field) || strings.HasPrefix(field, "B-") || strings.HasPrefix(field, "I-"))
}
