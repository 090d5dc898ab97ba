package corpus

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// words finds numbers, abbreviations, words with their hyphens and apostrophes, clitics such as 's, and any other single mark.
var words = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Nd}+(?:[.,:]\p{Nd}+)+|(?:\pL\.){2,}|[\pL\pN\pM]+(?:[-&_'’][\pL\pN\pM]+)*|['’]\pL{1,2}\b|\.{2,}|-{2,}|\S`)
})

// Tokenize splits raw text as the model's corpus was split: into characters, or
// into words and marks. A word that the model knows is never split. A model of
// several columns takes them as word/TAG; where they are not given, they are
// left unknown, and complete is false.
func (m *Model) Tokenize(text string) (s Sentence, complete bool) {
	s.Width, complete = max(1, m.Columns()), true
	var tokens []string
	for field := range strings.FieldsSeq(text) {
		if columns := splitColumns(field, s.Width); columns != nil {
			s.Cells = append(s.Cells, columns...)
			continue
		}
		tokens = m.appendTokens(tokens[:0], field)
		for _, token := range tokens {
			s.Cells = append(s.Cells, token)
			for range s.Width - 1 {
				s.Cells, complete = append(s.Cells, Unknown), false
			}
		}
	}
	return s, complete
}

func (m *Model) appendTokens(tokens []string, field string) []string {
	switch {
	case m.Characters:
		return slices.AppendSeq(tokens, strings.SplitSeq(field, ""))
	case !strings.ContainsFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }) || m.knows(field):
		return m.appendWord(tokens, field)
	}
	for _, word := range words().FindAllString(field, -1) {
		tokens = m.appendWord(tokens, word)
	}
	return tokens
}

const apostrophes = "'’"

// folded is a word in the spelling by which [Splitting] lists it.
func folded(word string) string { return strings.ToLower(strings.ReplaceAll(word, "’", "'")) }

// appendWord appends a word, in pieces if the corpus has such words in pieces.
func (m *Model) appendWord(tokens []string, word string) []string {
	if len(m.Contractions) > 0 {
		if pieces := m.Contractions[folded(word)]; pieces != nil {
			return append(tokens, spelledLike(word, pieces)...)
		}
	}
	if !strings.ContainsAny(word, apostrophes+"-") || m.knows(word) || m.knows(folded(word)) {
		return append(tokens, word)
	}
	if before, after, _ := strings.Cut(word, "-"); m.AtHyphens && before != "" && after != "" {
		tokens = append(m.appendWord(tokens, before), "-")
		for piece := range strings.SplitSeq(after, "-") {
			tokens = append(m.appendWord(tokens, piece), "-")
		}
		return tokens[:len(tokens)-1]
	}
	if k := m.cliticBoundary(word); k > 0 {
		return m.appendWord(m.appendWord(tokens, word[:k]), word[k:])
	}
	return append(tokens, word)
}

// cliticBoundary returns where do|n't, it|'s or l'|eau comes apart, or 0 for a word such as O'Brien.
func (m *Model) cliticBoundary(word string) int {
	const longest = 100 // which bounds the recursion on a run of apostrophes
	last := strings.LastIndexAny(word, apostrophes)
	if last <= 0 || len(word) > longest {
		return 0
	}
	_, letter := utf8.DecodeLastRuneInString(word[:last])
	first := strings.IndexAny(word, apostrophes)
	_, mark := utf8.DecodeRuneInString(word[first:])
	switch {
	case last > letter && m.knows(folded(word[last-letter:])):
		return last - letter
	case m.knows(folded(word[last:])):
		return last
	case first > 0 && first+mark < len(word) && m.knows(folded(word[:first+mark])):
		return first + mark
	case utf8.RuneCountInString(word[last:]) <= len("'ll"):
		return last
	}
	return 0
}

// spelledLike gives a contraction's pieces the word's own letters if they spell it, and otherwise its capital.
func spelledLike(word string, pieces []string) []string {
	letters, pieces := []rune(word), slices.Clone(pieces)
	if strings.Join(pieces, "") == folded(word) {
		for k, piece := range pieces {
			n := utf8.RuneCountInString(piece)
			pieces[k], letters = string(letters[:n]), letters[n:]
		}
	} else if unicode.IsUpper(letters[0]) {
		initial, size := utf8.DecodeRuneInString(pieces[0])
		pieces[0] = string(unicode.ToUpper(initial)) + pieces[0][size:]
	}
	return pieces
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

// knows reports whether the corpus had the word as a token, as far as the model can tell.
func (m *Model) knows(word string) bool {
	if _, found := slices.BinarySearch(m.Apostrophes, word); found {
		return true
	}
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
