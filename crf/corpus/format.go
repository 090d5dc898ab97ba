package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"crfx/crf"
)

// sample is the first rows of a file.
type sample struct {
	rows  [][]string
	line  int  // of the first row
	gaps  bool // whether an empty line stands between two of them
	width int  // the commonest number of columns
}

// begin settles the format and the number of columns from the first lines.
func (r *Reader) begin() error {
	size := sampleSize
	if r.Live {
		_, _ = r.in.Peek(1) // an error comes up again on reading
		size = r.in.Buffered()
	}
	head, err := r.in.Peek(size)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.lines = bufio.NewScanner(r.in)
	r.lines.Buffer(make([]byte, sampleSize), MaxLine)
	r.lines.Split(scanLines)
	if end := bytes.LastIndexAny(head, "\r\n"); end > 0 && err == nil {
		head = head[:end]
	}
	first := takeSample(head)
	if r.width = first.width; r.Format != "" || len(first.rows) == 0 {
		if r.Format == "" {
			r.Format = Columns
		}
		return nil
	}
	if r.Model != nil {
		r.Format, err = first.formatFor(r.Model, r.Untagged)
	} else {
		r.Format, err = first.format()
	}
	return err
}

func takeSample(head []byte) (s sample) {
	const mostRows = 200
	widths, gap := map[int]int{}, false
	for number := 1; len(head) > 0 && len(s.rows) < mostRows; number++ {
		advance, line, _ := scanLines(head, true)
		head = head[advance:]
		row := split(nil, string(line))
		if len(row) == 1 && hasHan(row[0]) {
			row = strings.Fields(row[0]) // some segmented corpora part words by ideographic spaces
		}
		if len(row) == 0 || row[0] == documentStart {
			gap = len(s.rows) > 0
			continue
		}
		if s.rows, s.gaps = append(s.rows, row), s.gaps || gap; s.line == 0 {
			s.line = number
		}
		if widths[len(row)]++; widths[len(row)] > widths[s.width] {
			s.width = len(row)
		}
	}
	return s
}

// share returns the fraction of the rows that pass a test.
func (s *sample) share(test func(row []string) bool) float64 {
	passed := 0
	for _, row := range s.rows {
		if test(row) {
			passed++
		}
	}
	return float64(passed) / float64(len(s.rows))
}

func (s *sample) isCoNLLU() bool {
	k := slices.IndexFunc(s.rows, func(row []string) bool { return row[0][0] != '#' })
	if k < 0 || len(s.rows[k]) < conlluWidth {
		return false
	}
	row := s.rows[k]
	head := row[len(row)-4]
	_, err := strconv.Atoi(head)
	return (row[0] == "1" || strings.HasPrefix(row[0], "1-")) && (err == nil || head == "_")
}

func (s *sample) isSlashed() bool {
	return s.share(func(row []string) bool {
		return !slices.ContainsFunc(row, func(field string) bool { return strings.LastIndexByte(field, '/') < 1 })
	}) > 0.5
}

func hasHan(field string) bool {
	return strings.ContainsFunc(field, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// format tells the format of a labelled corpus.
func (s *sample) format() (Format, error) {
	even := s.share(func(row []string) bool { return len(row) == s.width }) >= 0.8
	switch {
	case s.isCoNLLU():
		return CoNLLU, nil
	case s.isSlashed():
		return Slashed, nil
	case s.share(func(row []string) bool { return slices.ContainsFunc(row[1:], hasHan) }) < 0.5:
		return Columns, nil
	case s.share(func(row []string) bool {
		c := row[len(row)-1][0]
		return c < utf8.RuneSelf && unicode.IsLetter(rune(c))
	}) > 0.8:
		return Columns, nil // the labels are in Latin letters
	case !even || s.share(func(row []string) bool { return strings.Contains("。！？.!?", row[len(row)-1]) }) > 0.5:
		return Segmented, nil
	case s.gaps:
		return Columns, nil
	}
	return "", &Error{Problem: Ambiguous, Line: s.line}
}

// formatFor tells the format of what a model is to tag.
func (s *sample) formatFor(m *Model, untagged bool) (Format, error) {
	endsInLabel := s.share(func(row []string) bool {
		last := row[len(row)-1] // a full stop may be a label, but also ends sentences
		_, inScheme := crf.ParseTag(last)
		return len(row) > 1 && strings.ContainsFunc(last, unicode.IsLetter) && (slices.Contains(m.Labels, last) || (inScheme && len(last) > 1 && unicode.IsUpper(rune(last[0]))))
	}) >= 0.5
	const tooManyForChance = 10
	even := len(s.rows) >= tooManyForChance && s.share(func(row []string) bool { return len(row) == s.width }) >= 0.9
	oneTokenARow := s.share(func(row []string) bool {
		return len(row) >= m.Columns() && len(row) <= m.Width && (!m.Characters || utf8.RuneCountInString(row[0]) == 1)
	}) >= 0.8
	shortWords := s.share(func(row []string) bool {
		return len(row) > 1 && utf8.RuneCountInString(strings.Join(row, "")) <= 3*len(row)
	}) > 0.5
	switch {
	case s.isCoNLLU():
		return CoNLLU, nil
	case s.isSlashed() && m.Width == 1 && s.share(func(row []string) bool {
		return slices.Contains(m.Labels, row[0][strings.LastIndexByte(row[0], '/')+1:])
	}) > 0.5:
		return Slashed, nil
	case endsInLabel && s.width <= m.Width:
		return "", &Error{Problem: WrongWidth, Line: s.line, Got: s.width - 1, Want: m.Width}
	case endsInLabel:
		return Columns, nil
	case m.Format == Segmented && (shortWords || !untagged):
		return Segmented, nil
	case oneTokenARow && untagged && !s.isSlashed():
		return Columns, nil
	case s.width > m.Width && (!untagged || (even && s.gaps && !s.isSlashed())):
		return Columns, nil
	}
	return Text, nil
}

// words finds numbers, abbreviations, words with their hyphens, clitics such as 's, and any other single mark.
var words = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Nd}+(?:[.,:]\p{Nd}+)+|(?:\pL\.){2,}|[\pL\pN\pM]+(?:[-&_][\pL\pN\pM]+)*|['’]\pL{1,2}\b|\.{2,}|-{2,}|\S`)
})

// Tokenize splits raw text as the model's corpus was split: into characters, or
// into words and marks. A word that the model knows is never split. A model of
// several columns takes them as word/TAG; where they are not given, they are
// left unknown, and complete is false.
func (m *Model) Tokenize(text string) (s Sentence, complete bool) {
	s.Width, complete = max(1, m.Columns()), true
	for field := range strings.FieldsSeq(text) {
		if columns := splitColumns(field, s.Width); columns != nil {
			s.Cells = append(s.Cells, columns...)
			continue
		}
		tokens := []string{field}
		if m.Characters {
			tokens = strings.Split(field, "")
		} else if strings.ContainsFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }) && !m.knows(field) {
			tokens = words().FindAllString(field, -1)
		}
		for _, token := range tokens {
			s.Cells = append(s.Cells, token)
			for range s.Width - 1 {
				s.Cells, complete = append(s.Cells, Unknown), false
			}
		}
	}
	return s, complete
}

// Unknown fills the columns that raw text lacks.
const Unknown = "<?>"

// splitColumns reads word/TAG from the right, since the word may have a slash of its own.
func splitColumns(field string, width int) []string {
	if width == 1 {
		return nil
	}
	parts := strings.Split(field, "/")
	extra := len(parts) - width
	if extra < 0 {
		return nil
	}
	columns := append([]string{strings.Join(parts[:extra+1], "/")}, parts[extra+1:]...)
	if slices.Contains(columns, "") {
		return nil
	}
	return columns
}

// knows reports whether some template reads just the word and has seen this one.
func (m *Model) knows(word string) bool {
	for _, r := range m.extractor.rules {
		if len(r.pieces) != 1 || r.edge || m.HashBits > 0 {
			continue
		}
		if of := m.extractor.views[r.pieces[0].view].of; of.Kind == Word && of.Column == 0 {
			if _, ok := m.find(r.pieces[0].before+word+r.tail, false); ok {
				return true
			}
		}
	}
	return false
}

// OfCharacters reports whether nearly all tokens are single characters, as in Chinese NER and segmentation.
func OfCharacters(sentences []Sentence) bool {
	single, all := 0, 0
	for _, s := range sentences {
		for k := 0; k < len(s.Cells); k += s.Width {
			if all++; utf8.RuneCountInString(s.Cells[k]) == 1 {
				single++
			}
		}
	}
	return single*100 >= all*95
}
