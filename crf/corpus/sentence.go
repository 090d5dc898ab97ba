package corpus

// Sentence is a run of tokens, each with the same number of columns of observations.
type Sentence struct {
	Width  int
	Cells  []string // token by token
	Labels []string // one for each token, or nil
	Line   int      // where it starts in its file, or 0
	Before []string // the -DOCSTART- rows that came before it

	Comments     []string // the comment lines that came before it, in columns
	Contractions []Contraction
}

// Contraction is a word of the text that CoNLL-U gives as several tokens, such as du for de le.
type Contraction struct {
	Form        string
	First, Last int // positions
}

// FromWords returns the sentence whose one column is the words. It keeps the slice.
func FromWords(words []string) Sentence { return Sentence{Width: 1, Cells: words} }

// Len returns the number of tokens.
func (s *Sentence) Len() int { return len(s.Cells) / max(s.Width, 1) }

// Row returns the columns of the token at position i.
func (s *Sentence) Row(i int) []string { return s.Cells[(i-1)*s.Width : i*s.Width] }

// Words returns the first column.
func (s *Sentence) Words() []string {
	words := make([]string, s.Len())
	for k := range words {
		words[k] = s.Cells[k*s.Width]
	}
	return words
}
