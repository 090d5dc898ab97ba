package learn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// item is one entry of "data" or "test".
type item struct {
	x     []string // nil if the model has no words
	y     []int    // nil if the labels are hidden
	o     []int    // an HMM's observations
	count float64
	line  int
	// countKeys lead to the count in the file, if it can be changed there.
	countKeys []string

	number int    // counted from 1
	name   string // after @: x2 or t2
	first  *item  // the first with the same x, whose sheets they share
	own    bool   // whether x is the model's own
}

func (it *item) length() int { return max(len(it.x), len(it.y)) }

func (it *item) countID() ws.ID { return ws.Named("count", strconv.Itoa(it.number)) }

// weighed returns a term as often as the item occurs.
func (it *item) weighed(term ws.Expr) ws.Expr { return times(ref(it.countID()), term) }

func sequences(n int) say.Text { return say.Count(n, "sequence", "sequences", "个序列") }

// Counts lie within these bounds, or are 0.
const leastCount, mostCount = 1e-9, 1e9

// readItems reads the list under a key. An item without words has the model's own, x, if any.
func readItems(file *modelfile.File, key string, labels *ws.Names, x []string, words func(modelfile.Node) []string) (items []*item) {
	if !file.Get(key).Exists() {
		return nil
	}
	nodes := file.Get(key).List()
	if len(nodes) == 0 {
		file.Get(key).Fail("\"{1}\" needs at least one entry", "“{1}” 至少要有一项", say.S(key))
	}
	for k, node := range nodes {
		node.Only("x", "y", "count")
		it := &item{x: x, count: 1, line: node.Line(), countKeys: []string{key, strconv.Itoa(k), "count"}}
		if own := node.Get("x"); own.Exists() {
			it.x = words(own)
			own.CheckSize(len(it.x), len(labels.All))
		}
		if y := node.Get("y"); y.Exists() {
			it.y = y.Path(labels)
			y.CheckSize(len(it.y), len(labels.All))
			if it.x != nil && len(it.x) != len(it.y) {
				y.Fail("x has {1} but y has {2}. Give one label for each word, with spaces between words and between labels.",
					"x 有 {1}，而 y 有 {2}。每个词（或字）要有一个标记；词与词、标记与标记之间用空格分开。",
					say.Count(len(it.x), "word", "words", "个词"), say.Count(len(it.y), "label", "labels", "个标记"))
			}
		}
		if count := node.Get("count"); count.Exists() {
			number := count.Number()
			if it.count = number.Float64(); !number.IsZero() && !(it.count >= leastCount && it.count <= mostCount) {
				count.Fail("a count is 0, or lies between 1e-9 and 1e9; {1} does not", "次数应为 0，或在 1e-9 与 1e9 之间，{1} 不符合", say.Quote(count.Text()))
			}
		}
		items = append(items, it)
	}
	if total(items) == 0 {
		file.Get(key).Fail("every count under \"{1}\" is 0, so there is nothing in it", "“{1}” 中的次数全是 0，等于没有数据", say.S(key))
	}
	return items
}

// group numbers the items, and finds those that share their x with each other or with the model.
func group(items []*item, letter string, x []string, n int) {
	firsts := map[string]*item{}
	for k, it := range items {
		key := strconv.Itoa(it.length()) + " " + strings.Join(it.x, "\x00")
		if firsts[key] == nil {
			firsts[key] = it
		}
		it.number, it.name, it.first = k+1, letter+strconv.Itoa(k+1), firsts[key]
		it.own = it.length() == n && slices.Equal(it.x, x)
	}
}

func total(items []*item) (sum float64) {
	for _, it := range items {
		sum += it.count
	}
	return sum
}

func tokens(items []*item) (sum int) {
	for _, it := range items {
		sum += it.length()
	}
	return sum
}

// occurring returns the items whose count is not 0.
func occurring(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.count == 0 })
}

// overData sums a term for each of some items, as often as it occurs.
func overData(items []*item, term func(*item) ws.Expr) ws.Expr {
	return sumOf(len(items), func(j int) ws.Expr { return items[j].weighed(term(items[j])) })
}

var totalID = ws.Named("N")

// addCounts adds count and N.
func (c *course) addCounts() {
	of := func(id ws.ID) *item {
		number, _ := strconv.Atoi(id.Args)
		return c.data[number-1]
	}
	c.root.Sheet.Families["count"] = ws.Untyped{
		Resolve: numbered("count", len(c.data)),
		Value:   func(id ws.ID) ws.Value { return ws.Float(of(id).count) },
		About: func(id ws.ID) say.Text {
			return say.T("how often sequence {1} occurs in the data", "第 {1} 个序列在数据中出现的次数", say.S(id.Args))
		},
		Input: func(id ws.ID) *ws.Input {
			if it := of(id); it.countKeys != nil {
				return c.file.NumberInput(crf.Float(it.count), 1, 0, it.countKeys...)
			}
			return nil
		},
	}
	if c.data[0].countKeys != nil {
		c.root.Model.Inputs = c.root.Model.Inputs.Then(c.countCells())
	}
	stage{Chain: c.root}.single(totalID.Name, say.T("the size of the data", "样本容量"), nil, func() ws.Expr {
		return sumOf(len(c.data), func(j int) ws.Expr { return ref(c.data[j].countID()) })
	})
}

func (c *course) countCells() ws.Cells {
	return ws.Cells{N: len(c.data), At: func(j int) ws.ID { return c.data[j].countID() }}
}

// numbered is the Resolve of a family with a cell for each of n sequences: count(2), or count2.
func numbered(name string, n int) func(ws.Typed) (ws.ID, error) {
	return func(t ws.Typed) (ws.ID, error) {
		t.Understood(ws.Position | ws.Arguments)
		number, err := strconv.Atoi(strings.TrimSpace(t.Digits + " " + strings.Join(t.Values(), " ")))
		if err != nil || number < 1 || number > n {
			return ws.ID{}, say.Fail("it takes a sequence's number, from 1 to {2}, as in {1}(1)", "它要带序列的编号（1 到 {2}），如 {1}(1)", say.S(name), say.N(n))
		}
		return ws.Named(name, strconv.Itoa(number)), nil
	}
}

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
	if e.noise = node.Get("noise").Number().Float64(); e.noise < 0 || e.noise > 1 {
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
