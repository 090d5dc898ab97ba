package corpus_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"crfx/crf/corpus"
	"crfx/crf/train"
)

// Learn a word segmenter from three sentences, and use it on a fourth.
func Example() {
	text := "我们 喜欢 学习 。\n他 喜欢 北京 。\n我们 去 北京 学习 。\n"
	sentences, err := corpus.NewReader(strings.NewReader(text), corpus.Source{}).ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	model, data, err := corpus.Build(sentences, corpus.Design{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := train.Run(context.Background(), train.Objective{Data: data, L2: 1}, make([]float64, data.Size()), train.Settings{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	model = model.WithWeights(result.Weights)
	sentence, _ := model.Tokenize("他喜欢学习。")
	fmt.Println(corpus.Names(model.Labels, model.NewTagger().Tag(&sentence)))
	// Output: [S B E B E S]
}
