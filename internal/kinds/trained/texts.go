package trained

import (
	"strings"

	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// textInput is an input that is free text under a top-level key. Unlike a [modelfile.Setting], it has no range and no nudge.
type textInput struct {
	key   string
	about say.Text
	yaml  func(typed string) string
	drops []string
	means ws.Meaning
}

var (
	sentenceInput = textInput{
		key: "x", about: say.T("the sentence to tag", "要标注的句子"), drops: []string{"y"}, means: ws.Sentence,
		yaml: func(typed string) string { return modelfile.WordList(strings.Fields(typed)) },
	}
	errorsInput = textInput{
		key: "errors", yaml: absolute,
		about: say.T("a file of labelled sentences in which to look for mistakes", "用来查找错误的带标记语料文件"),
	}
	encodingInput = textInput{key: "encoding", about: say.T("that file's encoding", "该文件的编码"), yaml: modelfile.Scalar}
)

// defineTexts adds the inputs that are texts, and lists them.
func (t *tagger) defineTexts(sheet *ws.Sheet) []ws.ID {
	t.x = sentenceInput.define(sheet, t.file)
	return []ws.ID{t.x, errorsInput.define(sheet, t.file), encodingInput.define(sheet, t.file)}
}

func (in textInput) define(sheet *ws.Sheet, file *modelfile.File) ws.ID {
	var text string
	if node := file.Get(in.key); node.Exists() {
		text = strings.Join(node.Words(), " ")
	}
	return ws.DefineCell(sheet, in.key, ws.Cell{
		Value: func() ws.Value { return ws.Phrase{Plain: text} },
		Input: func() *ws.Input {
			return &ws.Input{Text: text, Keys: []string{in.key}, Drops: in.drops, Passing: true, Write: in.write}
		},
		About: in.about, Traits: ws.Traits{Means: in.means},
	})
}

func (in textInput) write(typed string) (string, error) {
	if typed == "" {
		return "", say.Fail("{1} cannot be empty", "{1} 不能为空", say.S(in.key))
	}
	return in.yaml(typed), nil
}
