// Command crfsuite times crfx beside python-crfsuite on the same features and
// penalty, and prints Markdown tables. Run it from the project's root:
//
//	go run ./internal/bench/crfsuite -corpora FOLDER -python PYTHON
//
// The folder holds conll2000/train.txt and test.txt with chunking.template,
// resume/train.char.bmes and test.char.bmes, and ud/zh_gsd-ud-dev.conllu and -test.conllu.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"crfx/crf/corpus"
)

// task is a corpus, with what each side measured on it.
type task struct {
	name, train, test, template string

	model      string     // crfx's
	speeds     [2]float64 // crfx's tokens a second on the test file, and on many copies of it
	ours, peer measures
}

type measures struct {
	Weights   int
	Loss      float64
	Seconds   [2]float64 // on one core and on two; the peer uses one
	Megabytes float64
	Speed     float64 // the peer's tokens a second
	Score     *corpus.Score
	Version   string
}

func main() {
	folder := flag.String("corpora", "", "the folder of corpora")
	python := flag.String("python", "python3", "a Python that has python-crfsuite")
	only := flag.String("only", "conll2000,resume,ud", "which corpora")
	flag.Parse()
	log.SetFlags(0)
	if err := compare(*folder, *python, strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func compare(folder, python string, names []string) error {
	in := func(name string) string { return filepath.Join(folder, name) }
	tasks := slices.DeleteFunc([]*task{
		{name: "conll2000", train: in("conll2000/train.txt"), test: in("conll2000/test.txt"), template: in("chunking.template")},
		{name: "resume", train: in("resume/train.char.bmes"), test: in("resume/test.char.bmes")},
		{name: "ud", train: in("ud/zh_gsd-ud-dev.conllu"), test: in("ud/zh_gsd-ud-test.conllu")},
	}, func(t *task) bool { return !slices.Contains(names, t.name) })
	if folder == "" || len(tasks) != len(names) {
		return errors.New("give -corpora FOLDER, and for -only some of conll2000,resume,ud")
	}
	scratch, err := os.MkdirTemp("", "crfx-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	crfx := filepath.Join(scratch, "crfx.exe")
	if _, err := run(nil, "go", "build", "-o", crfx, "crfx"); err != nil {
		return err
	}
	// A child's peak memory starts from its parent's, so crfx trains while this process is still small.
	for _, stage := range []func(*task) error{
		func(t *task) error { return t.trainOurs(crfx, scratch) },
		func(t *task) error { return errors.Join(t.tagOurs(crfx), t.runPeer(python, scratch)) },
	} {
		for _, t := range tasks {
			if err := stage(t); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	printTables(tasks)
	return nil
}

func printTables(tasks []*task) {
	fmt.Printf("| Corpus | python-crfsuite %s | crfx, one core | crfx, two cores | crfx, peak memory |\n", tasks[0].peer.Version)
	fmt.Println("|---|---|---|---|---|")
	for _, t := range tasks {
		ours, peer := t.ours.Seconds, t.peer.Seconds[0]
		fmt.Printf("| %s | %.2f s | %.2f s (%.1f×) | %.2f s (%.1f×) | %.0f MB |\n",
			t.name, peer, ours[0], peer/ours[0], ours[1], peer/ours[1], t.ours.Megabytes)
	}
	fmt.Print("\n| Corpus | Trainer | Weights | Objective | Accuracy | F1 |\n|---|---|---|---|---|---|\n")
	for _, t := range tasks {
		for k, m := range []measures{t.peer, t.ours} {
			trainer := []string{"python-crfsuite", "crfx"}[k]
			fmt.Printf("| %s | %s | %d | %.2f | %.2f | %.2f |\n",
				t.name, trainer, m.Weights, m.Loss, 100*m.Score.Accuracy(), 100*m.Score.Total().F1())
		}
	}
	fmt.Printf("\n| Tokens tagged a second | python-crfsuite, in memory | crfx, test file ×%d | crfx, test file once |\n", copies)
	fmt.Println("|---|---|---|---|")
	for _, t := range tasks {
		ours, peer := t.speeds, t.peer.Speed
		fmt.Printf("| %s | %.0fk | %.0fk (%.1f×) | %.0fk (%.1f×) |\n",
			t.name, peer/1000, ours[1]/1000, ours[1]/peer, ours[0]/1000, ours[0]/peer)
	}
}
