package learn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// experiment draws noisy copies of the data's sequences, some to learn from and some to test on.
type experiment struct {
	patterns    []*item
	train, test int
	noise       float64 // the chance that a word gives way to any other of the data's
}

func readExperiment(node modelfile.Node, patterns []*item) *experiment {
	const mostDraws, mostWords = 100_000, 1_000_000
	node.Only("train", "test", "noise")
	e := &experiment{patterns: patterns, train: node.Get("train").Int(1, mostDraws), test: node.Get("test").Int(1, mostDraws)}
	e.noise = node.Get("noise").Number().Float64()
	if e.noise < 0 || e.noise > 1 {
		node.Get("noise").Fail("\"noise\" is a probability, from 0 to 1", "“noise” 是概率，应在 0 与 1 之间")
	}
	for _, it := range patterns {
		if it.x == nil {
			node.Fail("an experiment changes words, so every entry of \"data\" needs an x", "实验要改动词，所以 “data” 的每一项都要有 x")
		} else if len(it.x)*(e.train+e.test) > mostWords {
			node.Fail("an experiment may draw at most {1} words", "一次实验最多抽取 {1} 个词", say.N(mostWords))
		}
	}
	return e
}

// draw returns n sequences, equal ones as one item with a count, the commonest first.
func (e *experiment) draw(n int, dice crf.Dice, line int) (drawn []*item) {
	var vocabulary []string
	var shares []float64
	for _, it := range e.patterns {
		vocabulary, shares = append(vocabulary, it.x...), append(shares, it.count)
	}
	vocabulary = slices.Compact(slices.Sorted(slices.Values(vocabulary)))
	others := float64(len(vocabulary) - 1)
	seen := map[string]*item{}
	for range n {
		pattern := crf.Choose(shares, dice.Roll())
		x := slices.Clone(e.patterns[pattern].x)
		for i, word := range x {
			if dice.Roll() < e.noise {
				own, _ := slices.BinarySearch(vocabulary, word)
				x[i] = vocabulary[(own+1+int(math.Floor(dice.Roll()*others)))%len(vocabulary)]
			}
		}
		key := strconv.Itoa(pattern) + " " + strings.Join(x, "\x00")
		if seen[key] == nil {
			seen[key] = &item{x: x, y: e.patterns[pattern].y, line: line}
			drawn = append(drawn, seen[key])
		}
		seen[key].count++
	}
	slices.SortStableFunc(drawn, func(a, b *item) int { return int(b.count - a.count) })
	return drawn
}
