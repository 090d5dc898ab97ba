package chain

import (
	"slices"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// A chain of up to spelledOut positions has its paths written out in cells' names.
// In a longer one the chosen path goes by y and the best by y*.
const (
	spelledOut = 12
	chosenArg  = "y"
	bestArg    = "y*"
)

// Chosen returns the path under "y" in the file, or else the best one.
func (c *Chain) Chosen() []int { return c.chosen() }

// OnPath returns a family's cell for a whole path: score(1,2,2).
func (c *Chain) OnPath(name string, path []int) ws.ID {
	return ws.ID{Name: name, Pos: ws.NoPos, Args: c.pathArgs(path)}
}

func (c *Chain) pathArgs(path []int) string {
	switch {
	case c.N <= spelledOut:
	case slices.Equal(path, c.Chosen()):
		return chosenArg
	case c.Viterbi != nil && slices.Equal(path, c.Viterbi().Path):
		return bestArg
	}
	return ws.JoinArgs(c.Names(path))
}

// PathOf returns the path that an ID's last arguments name.
func (c *Chain) PathOf(id ws.ID) []int {
	args := id.List()
	switch {
	case len(args) >= c.N:
		labels := c.LabelsOf(id)
		return labels[len(labels)-c.N:]
	case args[len(args)-1] == bestArg:
		return c.Viterbi().Path
	}
	return c.Chosen()
}

// ReadPath reads the path in a typed name: its labels, with or without start and stop, or y, or y*.
func (c *Chain) ReadPath(t ws.Typed) ([]int, error) {
	if t.Pos != ws.NoPos {
		return nil, say.Fail("it belongs to a whole path, so no position follows the name", "它属于整条路径，名字后面不带位置")
	}
	args := withoutKeys(c.args(t, c.N), 1, pathKey)
	if len(args) == 0 {
		return c.Chosen(), nil
	}
	if _, isLabel := c.Labels.Index(args[0].Value); len(args) == 1 && args[0].Key == "" && (!isLabel || c.N > 1) {
		switch word := strings.ReplaceAll(ws.Plain(args[0].Value), "^", ""); {
		case word == chosenArg:
			return c.Chosen(), nil
		case word == bestArg && c.Viterbi != nil:
			return c.Viterbi().Path, nil
		}
	}
	if path, ok := c.Labels.Spelled(args[0].Value); ok && len(args) == 1 && args[0].Key == "" && len(path) == c.N {
		return path, nil
	}
	first := 1
	if y, _ := c.findLabel(args[0].Value); y == crf.Start || (len(args) == c.N+2 && y == c.StartLabel) {
		first = 0
	}
	var path []int
	for k, arg := range args {
		y, err := c.labelAt(first+k, arg)
		if err != nil {
			return nil, err
		}
		if c.padded(first+k, y) >= 0 || (y >= 0 && first == 1) {
			path = append(path, y)
		}
	}
	return path, c.checkLength(path)
}

func (c *Chain) checkLength(path []int) error {
	if len(path) != c.N {
		return say.Fail("a path has one label for each position, so {1}, not {2}", "路径在每个位置各有一个标记，应为 {1} 个，而不是 {2} 个", say.N(c.N), say.N(len(path)))
	}
	return nil
}

// PathFamily returns a family with a cell for each whole path.
func (c *Chain) PathFamily(name string, about say.Text, value func(path []int) ws.Value, derive func(path []int) ws.Expr) ws.Untyped {
	return ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			path, err := c.ReadPath(t)
			if err != nil {
				return ws.ID{}, err
			}
			return c.OnPath(name, path), nil
		},
		Value:  c.remembered(func(id ws.ID) ws.Value { return value(c.PathOf(id)) }),
		Derive: func(id ws.ID) ws.Expr { return derive(c.PathOf(id)) },
		About:  func(ws.ID) say.Text { return about },
	}
}

// remembered keeps values that take long to compute: those of long chains, and polynomials.
func (c *Chain) remembered(compute func(ws.ID) ws.Value) func(ws.ID) ws.Value {
	if c.N <= spelledOut && c.Symbols == nil {
		return compute
	}
	var values sync.Map
	return func(id ws.ID) ws.Value {
		known, ok := values.Load(id)
		if !ok {
			known, _ = values.LoadOrStore(id, compute(id))
		}
		return known.(ws.Value)
	}
}

// LastStep returns the last position at which a path collects anything: n, or n+1 if there are stop weights.
func (c *Chain) LastStep() int {
	if c.Stops {
		return c.N + 1
	}
	return c.N
}

// Along joins a path's first steps: Π Mᵢ(yᵢ₋₁,yᵢ), or Σ Wᵢ(yᵢ₋₁,yᵢ).
func (c *Chain) Along(g Algebra, path []int, steps int) ws.Expr {
	return ws.Over(g.Join, steps, func(k int) ws.Expr { return c.edge(g, k+1, crf.LabelAt(path, k), crf.LabelAt(path, k+1)) })
}

// addPaths adds score and unnorm, and the inputs x and y.
func (c *Chain) addPaths() {
	c.addChosenPath()
	c.Ranking = sync.OnceValue(c.rank)
	c.Sheet.Families["score"] = c.PathFamily("score", say.T("this path's score", "这条路径的得分"),
		func(path []int) ws.Value { return ws.Number{Wide: c.Numbers.PreciseScore(path)} },
		func(path []int) ws.Expr { return c.Along(Scores, path, c.LastStep()) })
	c.Sheet.Families["unnorm"] = c.PathFamily("unnorm", say.T("this path's unnormalised probability", "这条路径的非规范化概率"),
		func(path []int) ws.Value {
			if c.Symbols != nil {
				return ws.FromPoly(c.Symbols.Weight(path))
			}
			return ws.Number{Wide: c.Numbers.Weight(path)}
		},
		func(path []int) ws.Expr {
			if c.Multiplies {
				return c.Along(Weights, path, c.LastStep())
			}
			return ws.Apply(ws.OpExp, ws.Ref(c.OnPath("score", path), ws.Edge))
		})
	c.Model.Warm = append(c.Model.Warm, func() {
		for _, path := range c.Ranking() {
			c.Sheet.Value(c.OnPath("unnorm", path))
		}
	})
}
