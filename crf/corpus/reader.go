package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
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
	Columns    Format = "columns"     // a token a line, its label last, and an empty line after each sentence
	LabelFirst Format = "label-first" // the same with the label first
	CoNLLU     Format = "conllu"      // Universal Dependencies: the token is FORM and the label UPOS
	Segmented  Format = "segmented"   // a sentence a line, spaces between words: characters labelled B, M, E and S
	Slashed    Format = "slashed"     // a sentence a line, of word/LABEL
	JSONLines  Format = "jsonl"       // a sentence a line, as an object with a list of tokens and a list of labels
	Text       Format = "text"        // a sentence a line, without labels, for a model to tag
)

func (f Format) hasTokenALine() bool { return f == Columns || f == LabelFirst || f == CoNLLU }

// Reading says where a file has its tokens and labels. A model remembers that of its corpus.
type Reading struct {
	Format     Format   `json:",omitempty"` // "" goes by the file's first lines
	XPOS       bool     `json:",omitempty"` // take CoNLL-U's labels from XPOS
	LabelKey   string   `json:",omitempty"` // of the labels in JSON Lines; "" takes a usual one
	LabelNames []string `json:",omitempty"` // what the labels 0, 1, 2 … stand for
}

// Like returns the reading with what it leaves open about the labels taken from an
// earlier one. The format stays open, since a model may be given files of any.
func (r Reading) Like(earlier Reading) Reading {
	r.XPOS, r.LabelKey = r.XPOS || earlier.XPOS, cmp.Or(r.LabelKey, earlier.LabelKey)
	if r.LabelNames == nil {
		r.LabelNames = earlier.LabelNames
	}
	return r
}

// Rename replaces the labels that are numbers by their LabelNames, if there are any.
func (r Reading) Rename(labels []string) *Error {
	for k := 0; k < len(labels) && r.LabelNames != nil; k++ {
		number, err := strconv.Atoi(labels[k])
		switch {
		case err != nil:
		case number < 0 || number >= len(r.LabelNames):
			return &Error{Problem: Unnamed, Text: labels[k], Want: len(r.LabelNames)}
		default:
			labels[k] = r.LabelNames[number]
		}
	}
	return nil
}

// Source says how to read a file. The zero value suits any labelled corpus in UTF-8.
type Source struct {
	Reading
	Encoding encoding.Encoding // nil is UTF-8; a byte order mark overrides it

	// Model, if not nil, is what the sentences are for. They must fit it, and their labels are read as in its corpus.
	Model *Model
	// Untagged says that rows need not end in a label, and keeps all their columns as cells.
	Untagged bool
	// Live says that the input may pause, so its format must be told from what has come.
	Live bool
	// KeepEmpty gives a sentence without tokens for an empty line where a line is a sentence, and for -DOCSTART- rows at the end.
	KeepEmpty bool
}

// Markup tells on how many lines a reader took something for neither token nor label, and the first of them.
// It leaves out what a format has as a matter of course: CoNLL-U's comments and -DOCSTART- rows.
type Markup struct{ Lines, First int }

// Reader reads sentences one at a time.
type Reader struct {
	// Source has what the file's first lines settled, once a sentence has been read.
	Source
	Markup Markup

	in                    *bufio.Reader
	lines                 *bufio.Scanner
	first                 *sample
	number                int      // of the latest line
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
	if source.Model != nil {
		source.Reading = source.Like(source.Model.Reading)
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
	if err != nil {
		return s, err
	}
	if unnamed := r.Rename(s.Labels); unnamed != nil {
		unnamed.Line = s.Line
		return s, unnamed
	}
	return s, nil
}

func (r *Reader) noteMarkup() {
	r.Markup = Markup{Lines: r.Markup.Lines + 1, First: cmp.Or(r.Markup.First, r.number)}
}

// gather adds the lines of the next sentence to an empty one.
func (r *Reader) gather(s Sentence) (_ Sentence, err error) {
	r.pending = nil
	done := false
	for !done && r.lines.Scan() {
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
		case !r.Format.hasTokenALine():
			err = r.addLine(&s, line)
			done = len(s.Cells) > 0 || r.KeepEmpty
		case r.isEmpty(line):
			done = len(s.Cells) > 0
		case r.Format == CoNLLU:
			err = r.addCoNLLU(&s, line)
		default:
			done, err = r.addRow(&s, line)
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
	case len(s.Cells) == 0 && r.KeepEmpty && (done || s.Before != nil):
		return s, nil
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
