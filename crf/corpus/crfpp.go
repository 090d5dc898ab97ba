package corpus

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"crfx/crf/internal/sparse"
)

const crfppVersion = 100

func isCRFPP(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(head, []byte("\ufeff")), []byte("version:")) && bytes.Contains(head, []byte("cost-factor:"))
}

func isBinaryCRFPP(head []byte) bool {
	return len(head) >= 4 && binary.LittleEndian.Uint32(head) == crfppVersion
}

// crfppFile reads the five blocks of a CRF++ text model: header, labels, templates, attributes and weights.
type crfppFile struct {
	lines  *bufio.Scanner
	number int
	ended  bool // whether the latest line ended in a line break
	err    error
}

// block visits the lines up to the next empty one. A line that visit refuses is damage.
func (f *crfppFile) block(visit func(line []byte) bool) {
	for f.err == nil && f.lines.Scan() {
		f.number++
		switch line := bytes.Trim(f.lines.Bytes(), " \t"); {
		case len(line) == 0:
			return
		case !utf8.Valid(line) && f.ended:
			f.err = &Error{Problem: Undecodable, Line: f.number}
		case !visit(line) && f.ended:
			f.err = &Error{Problem: Damaged, Line: f.number}
		}
	}
}

func readCRFPP(r io.Reader) (*Model, error) {
	f := &crfppFile{lines: bufio.NewScanner(r)}
	f.lines.Buffer(make([]byte, chunkSize), MaxLine)
	f.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := scanLines(data, atEOF)
		f.ended = advance > len(line)
		return advance, line, err
	})
	header := map[string]float64{}
	f.block(func(line []byte) bool {
		key, text, _ := strings.Cut(string(line), ":")
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		header[key] = value
		return err == nil && math.Abs(value) <= MaxWeights
	})
	m := &Model{Header: Header{Type: CRF, Width: max(1, int(header["xsize"]))}, dictionary: newDictionary(), fromCRFPP: true}
	f.block(func(line []byte) bool {
		m.Labels = append(m.Labels, string(line))
		return len(m.Labels) <= MaxLabels
	})
	f.block(func(line []byte) bool {
		m.Templates = append(m.Templates, Template{Kind: Macro, Pattern: string(line), Line: f.number})
		return true
	})
	var bases []int
	f.block(func(line []byte) bool {
		text, name, _ := strings.Cut(string(line), " ")
		base, err := strconv.Atoi(text)
		edge := strings.HasPrefix(name, "B")
		bases = append(bases, base)
		m.dictionary.add(keyOf(spell(name).hash, edge, 0), name, edge)
		return err == nil && base >= 0 && base <= MaxWeights && name != ""
	})
	var weights []float64
	f.block(func(line []byte) bool {
		w, err := strconv.ParseFloat(string(line), 64)
		weights = append(weights, w*header["cost-factor"])
		return err == nil
	})
	switch {
	case f.err != nil:
		return nil, f.err
	case f.lines.Err() != nil:
		return nil, &Error{Problem: Damaged, Line: f.number + 1}
	case len(weights) == 0 || len(weights) < int(header["maxid"]):
		return nil, &Error{Problem: CutShort}
	case len(weights) > int(header["maxid"]) || !m.arrange(bases, weights) || !m.isSound():
		return nil, &Error{Problem: Damaged}
	}
	m.Characters = m.seemsOfCharacters()
	return m, nil
}

// arrange lays out CRF++'s weights, in which each attribute has all its cells from its base on.
func (m *Model) arrange(bases []int, weights []float64) bool {
	l := sparse.Layout{Labels: len(m.Labels), First: []int32{0}, Cells: make([]int32, 0, len(weights))}
	m.weights = make([]float64, 0, len(weights))
	for id, base := range bases {
		cells := m.cells(id)
		if max(base, len(m.weights))+cells > len(weights) {
			return false
		}
		for cell := range cells {
			l.Cells = append(l.Cells, int32(cell))
		}
		m.weights, l.First = append(m.weights, weights[base:base+cells]...), append(l.First, int32(len(l.Cells)))
	}
	m.layout = l
	return len(m.weights) == len(weights)
}

// seemsOfCharacters judges by the attributes of a template that reads one word, since the corpus is not at hand.
func (m *Model) seemsOfCharacters() bool {
	for _, r := range m.extractor.rules {
		if len(r.pieces) != 1 || m.extractor.views[r.pieces[0].view].of.Column != 0 {
			continue
		}
		var seen []string
		for id := range m.dictionary.keys {
			if word, ok := strings.CutPrefix(m.dictionary.name(id), r.pieces[0].before); ok && !strings.HasPrefix(word, "_B") {
				seen = append(seen, strings.TrimSuffix(word, r.tail))
			}
		}
		return OfCharacters([]Sentence{FromWords(seen)})
	}
	return false
}
