// Package trained opens a model that was trained on a corpus. Its model file only
// points at the trained file, and keeps the sentence and any weights that were changed.
package trained

import (
	"slices"
	"strings"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// tagger is a trained model under a model file's changes.
type tagger struct {
	*corpus.Model
	stored *stored
	file   *modelfile.File
	labels *ws.Names
	sheet  *ws.Sheet
	// test is nil unless the file names one. Mistake number opened is the sentence, if the file has no x.
	test   *test
	opened int
}

// longestSentence is the most tokens that x may have.
const longestSentence = 1000

// Read reads a file of kind trained.
func Read(file *modelfile.File) (*lesson.Model, error) {
	file.Root().Only("model", "x", "y", "errors", "encoding")
	t, err := open(file)
	if err != nil {
		return nil, err
	}
	constraint := chain.Constraint{On: t.Rule != crf.NoRule, Scheme: string(t.Rule), Legal: t.Scheme().Legal}.Read(file)
	if !constraint.On {
		t.Model = t.Unconstrained()
	}
	mistakes := 1
	if t.test != nil {
		mistakes = max(1, len(t.test.mistakes))
	}
	var opened ws.Untyped
	t.opened, opened = file.Whole("sentence", 1, 1, mistakes, say.T("which wrongly tagged sentence the other lessons show", "其他各课展示第几个被标错的句子"))
	s, err := t.sentence()
	if err != nil {
		return nil, err
	}
	model := &lesson.Model{Sheet: ws.NewSheet(), Lessons: []lesson.Lesson{t.modelLesson(nil)}}
	if s != nil {
		constraint.Attach(s.Chain)
		s.Model.Lessons = slices.Concat([]lesson.Lesson{t.modelLesson(s), s.tagsLesson()}, s.Lessons())
		model = decoders.Add(s.Chain)
		model.Opens = "tags"
	} else {
		for _, name := range []string{"path", "margin", "legal", "P", "Z"} {
			model.Sheet.Families[name] = ws.Untyped{Resolve: func(ws.Typed) (ws.ID, error) {
				return ws.ID{}, say.Fail("this needs a sentence. Give one with -x 'the words'.", "这需要一个句子，请用 -x '句子' 给出。")
			}}
		}
	}
	t.sheet = model.Sheet
	t.addWeights()
	own, inputs := []lesson.Lesson{t.weightsLesson(constraint)}, t.addTexts()
	if t.test != nil {
		t.sheet.Families["sentence"], inputs = opened, append(inputs, ws.Named("sentence"))
		if own = append([]lesson.Lesson{t.errorsLesson()}, own...); !file.Get("x").Exists() {
			model.Opens = "errors"
		}
	}
	model.Lessons = slices.Insert(model.Lessons, min(2, len(model.Lessons)), own...)
	model.Inputs = ws.Listed(inputs...).Then(model.Inputs)
	if s != nil {
		model.Inputs = s.weightCells().Then(model.Inputs)
	}
	return model, file.Err()
}

// open loads the files that a model file names. Their errors have places of their own.
func open(file *modelfile.File) (*tagger, error) {
	path, encoding := file.Beside(nil, "model"), ""
	if node := file.Get("encoding"); node.Exists() {
		encoding = node.Text()
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	stored, err := load(file.Work, path)
	if err != nil {
		return nil, err
	}
	t := &tagger{Model: stored.Model, stored: stored, file: file, labels: ws.NewNames(modelfile.LabelNoun, stored.Labels)}
	t.readChanges()
	if file.Get("errors").Exists() {
		path = file.Beside(nil, "errors")
		if file.Err() == nil {
			t.test, err = stored.test(path, encoding)
		}
	}
	return t, err
}

// sentence returns the model applied to x, or else to the opened mistake. It is nil if there is neither.
func (t *tagger) sentence() (*sentence, error) {
	x := t.file.Get("x")
	if !x.Exists() {
		if t.test == nil || len(t.test.mistakes) == 0 || t.file.Err() != nil {
			return nil, t.file.Err()
		}
		m := t.test.mistakes[t.opened-1]
		gold, labels := t.gold(m)
		if len(labels) > len(t.Labels) {
			gold = nil
		}
		return t.apply(m.Sentence, gold)
	}
	tokens, complete := t.Tokenize(strings.Join(x.Sentence(), " "))
	if tokens.Len() == 0 || tokens.Len() > longestSentence {
		x.Fail("a sentence to explore has from 1 to {1} tokens; \"crfx tag\" takes any length", "用于讲解的句子应有 1 到 {1} 个词；“crfx tag” 则不限长度", say.N(longestSentence))
	}
	if !complete {
		t.file.Notices = append(t.file.Notices, say.T("this model reads {1} columns, and tags worse without them. Write each token as word/TAG.",
			"这个模型要读 {1} 列，缺列会使标注变差。请把每个词写成 词/词性 的形式。", say.N(t.Columns())))
	}
	if err := t.file.Err(); err != nil {
		return nil, err
	}
	return t.apply(tokens, nil)
}

// addTexts adds the inputs that are texts, and lists them.
func (t *tagger) addTexts() (inputs []ws.ID) {
	add := func(key string, about say.Text, write func(string) string, drops ...string) {
		node, text := t.file.Get(key), ""
		if node.Exists() {
			text = strings.Join(node.Words(), " ")
		}
		t.sheet.Families[key] = ws.Untyped{
			Resolve: ws.Plainly(key),
			Value:   func(ws.ID) ws.Value { return ws.Phrase{Plain: text} },
			About:   func(ws.ID) say.Text { return about },
			Input: func(ws.ID) *ws.Input {
				return &ws.Input{Text: text, Keys: []string{key}, Drops: drops, Passing: true, Write: func(typed string) (string, error) {
					if typed == "" {
						return "", say.Fail("{1} cannot be empty", "{1} 不能为空", say.S(key))
					}
					return write(typed), nil
				}}
			},
		}
		inputs = append(inputs, ws.Named(key))
	}
	add("x", say.T("the sentence to tag", "要标注的句子"), func(typed string) string { return modelfile.WordList(strings.Fields(typed)) }, "y")
	add("errors", say.T("a file of labelled sentences in which to look for mistakes", "用来查找错误的带标记语料文件"), absolute)
	add("encoding", say.T("that file's encoding", "该文件的编码"), modelfile.Scalar)
	return inputs
}

// frame returns as much of a chain as it takes to draw a sentence's labels.
func frame(s corpus.Sentence, labels []string) *chain.Frame {
	return chain.NewFrame(&ws.Names{All: labels}, s.Words(), s.Len())
}
