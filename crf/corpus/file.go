package corpus

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"crfx/crf/internal/together"
)

// FormatVersion is that of the files that [Model.Write] writes. Such a file is
//
//	magic, version, the length of the description, a checksum,
//	the description in JSON, a checksum,
//	each attribute's key, first slot and whether it is an edge's,
//	each slot's cell and weight, where each name ends, the names, and a checksum.
//
// Numbers are little-endian. Each checksum is the CRC-32 of all that precedes it.
//
// Version 1 is laid out alike. Its description lacks the [Origin], and has only the first field of the [Reading] and of the [Splitting].
const FormatVersion = 2

const magic = "\x89crfx model\n"

type description struct {
	Header
	Attributes, Weights, NameBytes int
}

// SniffLength is how many of a file's first bytes [IsModel] wants.
const SniffLength = 64

// IsModel reports whether a file that starts with these bytes is meant as a trained model: ours, or one of CRF++.
func IsModel(head []byte) bool {
	return (len(head) > 0 && bytes.HasPrefix([]byte(magic), head[:min(len(head), len("\x89crfx"))])) || isCRFPP(head) || isBinaryCRFPP(head)
}

// Write saves the model, leaving out weights of 0.
func (m *Model) Write(w io.Writer) error {
	m = m.compact()
	d := m.dictionary
	text, err := json.Marshal(description{m.Header, len(d.keys), len(m.weights), len(d.names)})
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	out := io.MultiWriter(w, sum)
	for _, section := range [][]any{
		{[]byte(magic), uint32(FormatVersion), uint32(len(text))},
		{text},
		{d.keys, m.layout.First, d.edge, m.layout.Cells, m.weights, d.nameEnds, []byte(d.names)},
	} {
		for _, part := range section {
			if err := binary.Write(out, binary.LittleEndian, part); err != nil {
				return err
			}
		}
		if err := binary.Write(out, binary.LittleEndian, sum.Sum32()); err != nil {
			return err
		}
	}
	return nil
}

// ReadModel reads a trained model: ours, or a CRF++ text model. What is wrong with it is an [*Error].
func ReadModel(r io.Reader) (*Model, error) { return readModel(r, true) }

// ReadUnnamed is a quicker [ReadModel] for a model that is only to tag: [Model.Weights] may give no names.
func ReadUnnamed(r io.Reader) (*Model, error) { return readModel(r, false) }

// ReadHeader reads only the description of a model that [Model.Write] wrote.
func ReadHeader(r io.Reader) (Header, error) {
	about, err := (&modelFile{in: bufio.NewReaderSize(r, chunkSize)}).description()
	return about.Header, err
}

func readModel(r io.Reader, named bool) (*Model, error) {
	in := bufio.NewReaderSize(r, chunkSize)
	head, err := in.Peek(SniffLength)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case isCRFPP(head):
		return readCRFPP(in)
	case isBinaryCRFPP(head):
		return nil, &Error{Problem: BinaryCRFPP}
	case !IsModel(head):
		return nil, &Error{Problem: NotAModel}
	}
	f := &modelFile{in: in}
	about, err := f.description()
	if err != nil {
		return nil, err
	}
	m := &Model{Header: about.Header, dictionary: &dictionary{}}
	d := m.dictionary
	d.keys = readSlice[uint64](f, about.Attributes, 8)
	var indexing together.Group
	indexing.Go(func() { d.index(len(d.keys)) })
	defer indexing.Wait()
	m.layout.Labels, m.layout.First = len(m.Labels), readSlice[int32](f, about.Attributes+1, 4)
	d.edge = readSlice[bool](f, about.Attributes, 1)
	m.layout.Cells, m.weights = readSlice[int32](f, about.Weights, 4), readSlice[float64](f, about.Weights, 8)
	if named {
		d.nameEnds, d.names = readSlice[int32](f, about.Attributes, 4), f.text(about.NameBytes)
	} else {
		f.chunks(4*about.Attributes+about.NameBytes, func([]byte) {})
	}
	f.verify()
	if f.err != nil {
		return nil, f.err
	}
	if _, err := in.Peek(1); err == nil || !m.isSound() {
		return nil, &Error{Problem: Damaged}
	}
	return m, nil
}

const chunkSize = 64 << 10

// modelFile reads in chunks, and remembers the first error and the checksum so far.
type modelFile struct {
	in  *bufio.Reader
	sum uint32
	err error
}

// chunks visits the next size bytes, in chunks that split no number.
func (f *modelFile) chunks(size int, visit func(chunk []byte)) {
	for size > 0 && f.err == nil {
		var chunk []byte
		chunk, f.err = f.in.Peek(min(size, chunkSize))
		if errors.Is(f.err, io.EOF) {
			f.err = &Error{Problem: CutShort}
		} else if f.err == nil {
			f.sum, size = crc32.Update(f.sum, crc32.IEEETable, chunk), size-len(chunk)
			visit(chunk)
			_, f.err = f.in.Discard(len(chunk))
		}
	}
}

func readSlice[T uint32 | uint64 | int32 | float64 | bool](f *modelFile, n, width int) []T {
	if f.err != nil {
		return nil
	}
	values := make([]T, n)
	rest := values
	f.chunks(n*width, func(chunk []byte) {
		_, _ = binary.Decode(chunk, binary.LittleEndian, rest[:len(chunk)/width]) // the sizes agree
		rest = rest[len(chunk)/width:]
	})
	return values
}

func (f *modelFile) text(size int) string {
	var text strings.Builder
	if f.err == nil {
		text.Grow(size)
	}
	f.chunks(size, func(chunk []byte) { text.Write(chunk) })
	return text.String()
}

func (f *modelFile) verify() {
	sum := f.sum
	if stored := readSlice[uint32](f, 1, 4); f.err == nil && stored[0] != sum {
		f.err = &Error{Problem: Damaged}
	}
}

func (f *modelFile) description() (about description, err error) {
	f.text(len(magic))
	preamble := readSlice[uint32](f, 2, 4)
	f.verify()
	if f.err != nil {
		return about, f.err
	}
	if version := int(preamble[0]); version > FormatVersion {
		return about, &Error{Problem: NewerFormat, Got: version, Want: FormatVersion}
	}
	text := f.text(int(min(preamble[1], MaxLine)))
	f.verify()
	if f.err != nil {
		return about, f.err
	}
	err = json.Unmarshal([]byte(text), &about)
	negative := min(about.Attributes, about.Weights, about.NameBytes) < 0
	tooLarge := max(about.Attributes, about.Weights) > MaxWeights || about.NameBytes > math.MaxInt32
	if err != nil || negative || tooLarge {
		return about, &Error{Problem: Damaged}
	}
	return about, nil
}

// maxWeight bounds a weight that is read, so that no sum of them overflows.
const maxWeight = 1e8

// isSound checks all that the model's methods take on trust, and compiles its templates.
func (m *Model) isSound() bool {
	d, l := m.dictionary, &m.layout
	if len(m.Labels) < 1 || len(m.Labels) > MaxLabels || m.HashBits < 0 || m.HashBits > 32 || m.Width < 1 || m.compile() != nil ||
		l.First[0] != 0 || !slices.IsSorted(l.First) || int(l.First[len(d.keys)]) != len(l.Cells) ||
		!slices.IsSorted(d.nameEnds) ||
		slices.ContainsFunc(d.nameEnds, func(end int32) bool { return end < 0 || int(end) > len(d.names) }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(m.Contractions)), func(pieces []string) bool { return len(pieces) == 0 }) ||
		slices.ContainsFunc(m.weights, func(w float64) bool { return !(math.Abs(w) <= maxWeight) }) {
		return false
	}
	for id := range d.keys {
		cells := uint32(m.cells(id))
		for _, cell := range l.Cells[l.First[id]:l.First[id+1]] {
			if uint32(cell) >= cells {
				return false
			}
		}
	}
	return true
}
