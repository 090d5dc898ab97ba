package chain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// editableWords is the longest sentence or path that is offered for editing; a longer one is typed afresh.
const editableWords = 200

// DefineSentence adds the input x, shown as stem, by which the user retypes the observations.
// Vocabulary, which may be nil, lists the other words that the model knows.
func (b *Base) DefineSentence(stem string, vocabulary func() []string) {
	b.X = ws.DefineCell(b.Sheet, "x", ws.Cell{
		Value:  func() ws.Value { return ws.Path{Labels: b.Words} },
		Input:  func() *ws.Input { return b.sentenceInput(vocabulary) },
		About:  say.T("the observation sequence", "观测序列"),
		Stem:   stem,
		Traits: ws.Traits{Means: ws.Sentence},
	})
	b.AddInputs(b.X)
}

func (b *Base) sentenceInput(vocabulary func() []string) *ws.Input {
	input := &ws.Input{Keys: []string{"x"}, Line: b.File.At("x").Line(), Drops: []string{"length", "y"}}
	if len(b.Words) <= editableWords {
		input.Text = strings.Join(b.Words, " ")
	}
	input.Write = func(typed string) (string, error) {
		words, lone := strings.Fields(typed), strings.Trim(typed, "[]")
		switch {
		case len(words) == 0:
			return "", say.Fail("the sentence needs at least one word", "句子至少要有一个词")
		case len(words) > 1 || !HasChinese(lone):
			return modelfile.WordList(words), nil
		case typed == "["+lone+"]": // one word, as a file would say so
			return "[" + modelfile.Scalar(lone) + "]", nil
		case b.readsCharacters(vocabulary):
			return modelfile.WordList(strings.Split(typed, "")), nil
		}
		return modelfile.WordList(words), nil
	}
	return input
}

// readsCharacters reports whether the model's positions are Chinese characters, which people type without spaces.
func (f *Frame) readsCharacters(vocabulary func() []string) bool {
	known := f.Words
	if vocabulary != nil {
		known = slices.Concat(known, vocabulary())
	}
	isLong := func(word string) bool { return utf8.RuneCountInString(word) > 1 }
	return len(f.Words) > 1 && slices.ContainsFunc(f.Words, HasChinese) && !slices.ContainsFunc(known, isLong)
}

// HasChinese reports whether a word has a Chinese character.
func HasChinese(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}
