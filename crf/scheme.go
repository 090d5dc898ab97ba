package crf

import "strings"

// Place is where in a chunk a tag puts its token.
type Place byte

// The places, by their letters in BIOES.
const (
	Outside Place = 'O'
	Begin   Place = 'B'
	Inside  Place = 'I' // also written M
	End     Place = 'E' // also written L
	Single  Place = 'S' // also written U or W
)

// Tag is a label taken apart: B-PER is the beginning of a chunk of type PER.
type Tag struct {
	Place Place
	Type  string
}

// ParseTag takes apart a label such as O, B, I-PER, m_名词 or LOC-E, and reports whether it is a tag.
func ParseTag(label string) (Tag, bool) {
	tag, letter := parseTag(label)
	return tag, letter != 0
}

// parseTag also returns the letter that gave the place, in upper case, or 0.
func parseTag(label string) (Tag, byte) {
	const separators = "-_"
	n := len(label)
	var readings [][2]string // a letter and a type
	if n == 1 {
		readings = append(readings, [2]string{label, ""})
	}
	if n > 2 && strings.Contains(separators, label[1:2]) {
		readings = append(readings, [2]string{label[:1], label[2:]})
	}
	if n > 2 && strings.Contains(separators, label[n-2:n-1]) {
		readings = append(readings, [2]string{label[n-1:], label[:n-2]})
	}
	for _, reading := range readings {
		letter := strings.ToUpper(reading[0])
		if k := strings.Index("OBIMELSUW", letter); k >= 0 && (k > 0 || n == 1) {
			return Tag{Place("OBIIEESSS"[k]), reading[1]}, letter[0]
		}
	}
	return Tag{Place: Outside}, 0
}

// Scheme is a way to spell chunks with labels, under which some steps spell nothing: O → I-PER, say.
type Scheme struct {
	// Name is BIO, BIOES, BILOU or BMES.
	Name string
	// Tags holds each label taken apart.
	Tags []Tag

	hasEnd, hasSingle bool
}

// SchemeOf recognises the scheme of a set of labels. Some label must begin a
// chunk and some continue one, and all must be tags, except that markers such as
// <pad> and [CLS] count as outside. Labels alone cannot tell BIO from the older
// IOB1, where I may open a chunk; they are taken for BIO.
func SchemeOf(labels []string) (*Scheme, bool) {
	s, letters := &Scheme{Name: "BIO"}, ""
	for _, label := range labels {
		tag, letter := parseTag(label)
		if marker := len(label) > 2 && strings.Contains("<[", label[:1]); letter == 0 && !marker {
			return nil, false
		}
		s.Tags, letters = append(s.Tags, tag), letters+string(rune(letter))
		s.hasEnd, s.hasSingle = s.hasEnd || tag.Place == End, s.hasSingle || tag.Place == Single
	}
	switch has := func(some string) bool { return strings.ContainsAny(letters, some) }; {
	case !has("B") || !has("IMEL"):
		return nil, false
	case has("L"):
		s.Name = "BILOU"
	case has("M") || !has("I"):
		s.Name = "BMES"
	case has("ES"):
		s.Name = "BIOES"
	}
	return s, true
}

// Legal reports whether label b may follow label a. They may be [Start] and [Stop].
func (s *Scheme) Legal(a, b int) bool {
	from, to := s.tag(a), s.tag(b)
	if to.Place == Inside || to.Place == End {
		return (from.Place == Begin || from.Place == Inside) && from.Type == to.Type
	}
	// Where chunks are closed by E, B stands alone only if there is no S to do so.
	mustGoOn := s.hasEnd && (from.Place == Inside || (from.Place == Begin && s.hasSingle))
	return !mustGoOn
}

func (s *Scheme) tag(y int) Tag {
	if y < 0 {
		return Tag{Place: Outside}
	}
	return s.Tags[y]
}

// FirstIllegal returns the position in 1…n+1 of a path's first illegal step, or 0 if it has none.
func (s *Scheme) FirstIllegal(path []int) int {
	for i := 1; i <= len(path)+1; i++ {
		if !s.Legal(LabelAt(path, i-1), LabelAt(path, i)) {
			return i
		}
	}
	return 0
}
