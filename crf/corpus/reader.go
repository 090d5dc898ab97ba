package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a way of writing sentences in a file.
type Format string

// The formats.
const (
	Columns   Format = "columns"   // a token a line, its label last, and an empty line after each sentence
	CoNLLU    Format = "conllu"    // Universal Dependencies: the token is FORM and the label UPOS
	Segmented Format = "segmented" // a sentence a line, spaces between words: characters labelled B, M, E and S
	Slashed   Format = "slashed"   // a sentence a line, of word/LABEL
	Text      Format = "text"      // a sentence a line, without labels, for a model to tag
)

// Source says how to read a file. The zero value suits any labelled corpus in UTF-8.
type Source struct {
	Format   Format            // "" goes by the file's first lines
	Encoding encoding.Encoding // nil is UTF-8; a byte order mark overrides it
	XPOS     bool              // take CoNLL-U's labels from XPOS

	// Model, if not nil, is what the sentences are for. They must fit it.
	Model *Model
	// Untagged says that rows need not end in a label, and keeps all their columns as cells.
	Untagged bool
	// Live says that the input may pause, so its format must be told from what has come.
	Live bool
}

// Reader reads sentences one at a time.
type Reader struct {
	Source
	in                    *bufio.Reader
	lines                 *bufio.Scanner
	number                int      // of the latest line
	width                 int      // of a row of columns, with its label
	fields, cells, labels []string // scratch
	pending               []string // -DOCSTART- rows for the next sentence
}

const sampleSize = 64 << 10

// NewReader returns a reader of r.
func NewReader(r io.Reader, source Source) *Reader {
	var decoder transform.Transformer = transform.Nop
	if source.Encoding != nil {
		decoder = source.Encoding.NewDecoder()
	}
	return &Reader{Source: source, in: bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(decoder)), sampleSize)}
}

// ReadAll returns all the sentences, of which there must be one at least.
func (r *Reader) ReadAll() (sentences []Sentence, err error) {
	for {
		s, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && len(sentences) == 0:
			return nil, &Error{Problem: Empty}
		case errors.Is(err, io.EOF):
			return sentences, nil
		case err != nil:
			return nil, err
		}
		sentences = append(sentences, s)
	}
}

// Read returns the next sentence, or [io.EOF]. What is wrong with the text is an [*Error].
func (r *Reader) Read() (s Sentence, err error) {
	if r.lines == nil {
		if err := r.begin(); err != nil {
			return s, err
		}
	}
	s, err = r.gather(Sentence{Cells: r.cells[:0], Labels: r.labels[:0], Before: r.pending})
	r.cells, r.labels = s.Cells, s.Labels
	s.Cells, s.Labels = append([]string(nil), s.Cells...), append([]string(nil), s.Labels...)
	return s, err
}

// gather adds the lines of the next sentence to an empty one.
func (r *Reader) gather(s Sentence) (_ Sentence, err error) {
	r.pending = nil
	for done := false; !done && r.lines.Scan(); {
		r.number++
		line := r.lines.Text()
		if err := r.checkText(line); err != nil {
			return s, err
		}
		line = strings.TrimPrefix(line, "\ufeff") // where files were joined
		if len(s.Cells) == 0 {
			s.Line = r.number
		}
		switch {
		case strings.TrimSpace(line) == "":
			done = len(s.Cells) > 0
		case r.Format == Columns:
			done, err = r.addRow(&s, line)
		case r.Format == CoNLLU:
			err = r.addCoNLLU(&s, line)
		default:
			done, err = true, r.addLine(&s, line)
		}
		if err != nil {
			return s, err
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return s, &Error{Problem: LongLine, Line: r.number + 1}
	case err != nil:
		return s, err
	case len(s.Cells) == 0:
		return s, io.EOF
	case r.Model != nil && s.Width < r.Model.Columns():
		return s, &Error{Problem: WrongWidth, Line: s.Line, Got: s.Width, Want: r.Model.Width}
	}
	return s, nil
}

func (r *Reader) checkText(line string) error {
	// A decoder writes U+FFFD for what it cannot read.
	if !utf8.ValidString(line) || strings.IndexByte(line, 0) >= 0 || (r.Encoding != nil && strings.Contains(line, "\ufffd")) {
		return &Error{Problem: Undecodable, Line: r.number}
	}
	return nil
}

// scanLines splits at LF, CRLF and CR.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	if advance == 0 && len(data) > 0 {
		line = data[:len(data)-1] // a last CR may yet be followed by LF
	}
	if k := bytes.IndexByte(line, '\r'); k >= 0 && (advance == 0 || len(bytes.TrimRight(line, "\r")) > k) {
		return k + 1, line[:k], nil
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, bytes.TrimRight(line, "\r"), err
}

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

const documentStart = "-DOCSTART-"

func (r *Reader) addRow(s *Sentence, line string) (done bool, err error) {
	r.fields = split(r.fields[:0], line)
	fields := r.fields
	if fields[0] == documentStart {
		if len(s.Cells) > 0 {
			r.pending = []string{line}
			return true, nil
		}
		s.Before = append(s.Before, line)
		return false, nil
	}
	if r.width == 0 {
		r.width = len(fields)
	}
	if len(fields) != r.width {
		// Between tabs, a token may have spaces in it.
		if fields = strings.Split(strings.TrimRight(line, " \t"), "\t"); len(fields) != r.width || r.width == 1 || fields[0] == "" {
			return false, &Error{Problem: Ragged, Line: r.number, Got: len(r.fields), Want: r.width}
		}
	}
	if s.Width = r.width; !r.Untagged {
		if s.Width--; s.Width == 0 {
			return false, &Error{Problem: FewColumns, Line: r.number, Got: 1, Want: 2}
		}
		s.Labels = append(s.Labels, fields[s.Width])
	}
	s.Cells = append(s.Cells, fields[:s.Width]...)
	return false, nil
}

// The columns of CoNLL-U.
const (
	conlluForm  = 1
	conlluUPOS  = 3
	conlluXPOS  = 4
	conlluWidth = 10
)

func (r *Reader) addCoNLLU(s *Sentence, line string) error {
	if line[0] == '#' {
		return nil
	}
	fields := r.fields[:0]
	for field := range strings.SplitSeq(strings.TrimSpace(line), "\t") {
		fields = append(fields, field)
	}
	if len(fields) == 1 {
		fields = split(fields[:0], line)
	}
	if r.fields = fields; len(fields) != conlluWidth {
		return &Error{Problem: Ragged, Line: r.number, Got: len(fields), Want: conlluWidth}
	}
	if strings.ContainsAny(fields[0], "-.") { // a contraction of the words that follow, or an empty node
		return nil
	}
	label := fields[conlluUPOS]
	if r.XPOS {
		label = fields[conlluXPOS]
	}
	if label == "_" && !r.Untagged {
		return &Error{Problem: Unlabelled, Line: r.number, Text: fields[conlluForm]}
	}
	s.Width, s.Cells, s.Labels = 1, append(s.Cells, fields[conlluForm]), append(s.Labels, label)
	return nil
}

// addLine reads a whole sentence.
func (r *Reader) addLine(s *Sentence, line string) error {
	if r.Format == Text {
		if r.Model == nil || !r.Untagged {
			return &Error{Problem: Unlabelled, Line: r.number, Text: strings.Fields(line)[0]}
		}
		tokens, complete := r.Model.Tokenize(line)
		if s.Width, s.Cells = tokens.Width, tokens.Cells; !complete {
			return &Error{Problem: WrongWidth, Line: r.number, Got: 1, Want: r.Model.Width}
		}
		return nil
	}
	s.Width = 1
	for word := range strings.FieldsSeq(line) {
		if r.Format == Segmented {
			s.addSegment(word)
			continue
		}
		slash := strings.LastIndexByte(word, '/')
		if slash < 1 || slash == len(word)-1 {
			return &Error{Problem: Unlabelled, Line: r.number, Text: word}
		}
		s.Cells, s.Labels = append(s.Cells, word[:slash]), append(s.Labels, word[slash+1:])
	}
	return nil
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
