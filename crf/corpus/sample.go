package corpus

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"crfx/crf"
)

// sample is the first rows of a file.
type sample struct {
	lines    []string
	rows     [][]string // the lines' columns
	comments []string   // lines that start with # before a sentence, which say nothing sure about the rows
	line     int        // of the first row
	titles   int        // the line that names the columns, or 0
	gaps     bool       // whether an empty line stands between two rows
	tabs     bool       // whether tabs part every row into equally many columns
	width    int        // the commonest number of columns

	labels                          map[string]bool // the last column's values
	labelsAreTags, labelsHaveEquals bool
}

func takeSample(head []byte) *sample {
	s := collect(head, func(row []string) bool { return row[0][0] == '#' })
	if len(s.rows) == 0 {
		s = collect(head, func([]string) bool { return false })
	}
	if len(s.rows) > 1 && areTitles(s.rows[0]) {
		s.titles, s.lines, s.rows = s.line, s.lines[1:], s.rows[1:]
	}
	s.tabs = areTabbed(s.lines)
	if s.tabs && !s.even(1) {
		for k, line := range s.lines {
			if row := splitAtTabs(line); len(row) > 1 && !slices.Contains(row, "") {
				s.rows[k] = row
			}
		}
	}
	s.width, s.labels = s.commonestWidth(), map[string]bool{}
	for _, row := range s.rows {
		s.labels[row[len(row)-1]] = true
	}
	labels := slices.Collect(maps.Keys(s.labels))
	s.labelsAreTags, s.labelsHaveEquals = crf.NewScheme(labels).Foreign == nil, slices.ContainsFunc(labels, hasEquals)
	return s
}

// areTabbed reports whether tabs part the lines into equally many columns, of which the last may be empty.
func areTabbed(lines []string) bool {
	width := 0
	for _, line := range lines {
		width = max(width, len(splitAtTabs(line)))
	}
	return width > 1 && !slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, "\t") < width-1 })
}

func collect(head []byte, mayBeComment func(row []string) bool) *sample {
	const mostRows = 200
	s, atStart := &sample{}, true
	for number := 1; len(head) > 0 && len(s.rows) < mostRows; number++ {
		advance, text, _ := scanLines(head, true)
		head = head[advance:]
		line := string(text)
		row := split(nil, line)
		if len(row) == 1 && hasHan(row[0]) {
			row = strings.Fields(row[0]) // some segmented corpora part words by ideographic spaces
		}
		switch {
		case len(row) == 0 || row[0] == documentStart:
			atStart = true
		case atStart && mayBeComment(row):
			s.comments = append(s.comments, line)
		default:
			if len(s.rows) == 0 {
				s.line = number
			}
			s.gaps = s.gaps || (atStart && len(s.rows) > 0)
			s.lines, s.rows, atStart = append(s.lines, line), append(s.rows, row), false
		}
	}
	return s
}

func (s *sample) commonestWidth() (width int) {
	counts := map[int]int{}
	for _, row := range s.rows {
		counts[len(row)]++
		if counts[len(row)] > counts[width] {
			width = len(row)
		}
	}
	return width
}

// even reports whether at least a share of the rows have the same number of columns.
func (s *sample) even(share float64) bool {
	width := s.commonestWidth()
	return s.share(func(row []string) bool { return len(row) == width }) >= share
}

// firsts returns the distinct values in the first column.
func (s *sample) firsts() (values []string) {
	for _, row := range s.rows {
		values = append(values, row[0])
	}
	slices.Sort(values)
	return slices.Compact(values)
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

// head returns the first whole lines without using them up. Of a live input it waits only for one that tells something.
func (r *Reader) head() ([]byte, error) {
	size := sampleSize
	if r.Live {
		size = 1
	}
	for {
		_, err := r.in.Peek(size)
		head, _ := r.in.Peek(r.in.Buffered())
		if errors.Is(err, io.EOF) {
			return head, nil
		}
		whole := head[:bytes.LastIndexAny(head, "\r\n")+1]
		if len(head) == sampleSize && len(whole) == 0 {
			return head, err
		}
		if err != nil || len(head) == sampleSize || tellsFormat(whole) {
			return whole, err
		}
		size = len(head) + 1
	}
}

// tellsFormat reports whether some line is neither empty nor a comment such as "# sent_id = 1".
func tellsFormat(lines []byte) bool {
	for line := range bytes.Lines(lines) {
		isComment := bytes.HasPrefix(line, []byte("# ")) && (bytes.ContainsRune(line, '=') || bytes.HasPrefix(line, []byte("# new")))
		if len(bytes.TrimSpace(line)) > 0 && !isComment {
			return true
		}
	}
	return false
}
