package chain

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (c *Chain) addChosenPath() {
	given := c.Gold
	node := c.File.Get("y")
	if node.Exists() {
		if c.ReadY != nil {
			given = c.ReadY(node)
		} else {
			given = node.Path(c.Labels)
		}
		node.Refuse(c.checkLength(given))
	}
	c.chosen = sync.OnceValue(func() []int {
		switch {
		case given != nil:
			return given
		case c.Symbols != nil:
			return make([]int, c.N)
		}
		return c.Viterbi().Path
	})
	names := sync.OnceValue(func() []string { return c.Names(c.Chosen()) })
	c.Sheet.Families["y"] = ws.Untyped{
		Resolve: WholeOrAt("y", c.N),
		Value: func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return ws.Path{Labels: names()}
			}
			return ws.Choice{Tied: names()[id.Pos-1 : id.Pos]}
		},
		About: func(id ws.ID) say.Text {
			if id.Pos == ws.NoPos {
				return say.T("the chosen path", "选定的路径")
			}
			return say.T("the chosen path's label at position {1}", "选定路径在位置 {1} 的标记", say.N(id.Pos))
		},
		Input: c.pathInput,
	}
	c.Model.Inputs = ws.Listed(ws.Named("y"))
}

// pathInput changes the chosen path, or its label at one position. Nudging counts through the labels like an odometer.
func (c *Chain) pathInput(id ws.ID) *ws.Input {
	first, last := 0, c.N
	if id.Pos != ws.NoPos {
		first, last = id.Pos-1, id.Pos
	}
	spell := func(path []int) string {
		words := c.Names(path)
		for k, word := range words {
			words[k] = ws.Quote(word)
		}
		return strings.Join(words, " ")
	}
	input := &ws.Input{Keys: []string{"y"}, Line: c.File.At("y").Line(), Passing: true}
	if last-first <= editableWords {
		input.Text = spell(c.Chosen()[first:last])
	}
	input.Write = func(typed string) (string, error) {
		part, err := modelfile.ParsePath(c.Labels, typed)
		if err != nil {
			return "", err
		}
		path := slices.Concat(c.Chosen()[:first], part, c.Chosen()[last:])
		return modelfile.WordList(c.Names(path)), c.checkLength(path)
	}
	input.Nudge = func(direction int) string {
		part := slices.Clone(c.Chosen()[first:last])
		for k := len(part) - 1; k >= 0; k-- {
			next := part[k] + direction
			if part[k] = (next + c.M) % c.M; part[k] == next {
				break
			}
		}
		return spell(part)
	}
	return input
}

// editableWords is the longest sentence or path that is offered for editing; a longer one is typed afresh.
const editableWords = 200

// AddSentence adds the input x, by which the user retypes the observations.
func (c *Chain) AddSentence() {
	c.Sheet.Families["x"] = ws.Untyped{
		Resolve: ws.Plainly("x"),
		Value:   func(ws.ID) ws.Value { return ws.Path{Labels: c.Words} },
		About:   func(ws.ID) say.Text { return say.T("the observation sequence", "观测序列") },
		Input: func(ws.ID) *ws.Input {
			input := &ws.Input{Keys: []string{"x"}, Line: c.File.At("x").Line(), Drops: []string{"length", "y"}}
			if len(c.Words) <= editableWords {
				input.Text = strings.Join(c.Words, " ")
			}
			input.Write = func(typed string) (string, error) {
				if strings.TrimSpace(typed) == "" {
					return "", say.Fail("the sentence needs at least one word", "句子至少要有一个词")
				}
				words := strings.Fields(typed)
				switch lone := strings.Trim(typed, "[]"); {
				case len(words) > 1 || !hasChinese(lone):
				case typed == "["+lone+"]": // one word, as a file would say so
					return "[" + modelfile.Scalar(lone) + "]", nil
				case c.readsCharacters():
					words = strings.Split(typed, "")
				}
				return modelfile.WordList(words), nil
			}
			return input
		},
	}
	c.Model.Inputs = c.Model.Inputs.Then(ws.Listed(ws.Named("x")))
}

// readsCharacters reports whether the model's positions are Chinese characters, which people type without spaces.
func (c *Chain) readsCharacters() bool {
	known := slices.Concat(c.Words, c.Vocabulary)
	if c.Features != nil {
		for _, feature := range c.Features.All {
			for _, test := range feature.When {
				known = append(known, test.Words...)
			}
		}
	}
	isLong := func(word string) bool { return utf8.RuneCountInString(word) > 1 }
	return len(c.Words) > 1 && slices.ContainsFunc(c.Words, hasChinese) && !slices.ContainsFunc(known, isLong)
}

func hasChinese(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}
