package learn

import (
	"slices"
	"strconv"
	"strings"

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
			it.count = number.Float64()
			if !number.IsZero() && !(it.count >= leastCount && it.count <= mostCount) {
				count.Fail("a count is 0, or lies between 1e-9 and 1e9; {1} does not",
					"次数应为 0，或在 1e-9 与 1e9 之间，{1} 不符合", say.Quote(count.Text()))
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
