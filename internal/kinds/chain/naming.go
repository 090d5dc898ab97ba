package chain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Label returns a label's name, or start or stop.
func (c *Chain) Label(y int) string {
	switch y {
	case crf.Start:
		return "start"
	case crf.Stop:
		return "stop"
	}
	return c.Labels.All[y]
}

// Names returns the names of a path's labels.
func (c *Chain) Names(path []int) []string {
	names := make([]string, len(path))
	for k, y := range path {
		names[k] = c.Label(y)
	}
	return names
}

// padded returns Start or Stop for the label that stands in for it at position 0 or n+1.
func (c *Chain) padded(i, y int) int {
	switch {
	case i == 0 && y == c.StartLabel:
		return crf.Start
	case i == c.N+1 && y == c.StopLabel:
		return crf.Stop
	}
	return y
}

// onPath reports whether a path can have label y at position i, which may be 0 or n+1.
func (c *Chain) onPath(i, y int) bool { return (i >= 1 && i <= c.N) == (y >= 0) }

// Node returns the ID of a family's cell for label y at position i: alpha2(1).
func (c *Chain) Node(name string, i, y int) ws.ID { return ws.At(name, i, c.Label(c.padded(i, y))) }

// Step returns the ID of a family's cell for the step a → b at position i: M2(1,2).
func (c *Chain) Step(name string, i, a, b int) ws.ID {
	return ws.At(name, i, c.Label(c.padded(i-1, a)), c.Label(c.padded(i, b)))
}

// Column returns a family's cells at position i, one for each label.
func (c *Chain) Column(name string, i int) ws.Cells {
	return ws.Cells{N: c.M, At: func(y int) ws.ID { return c.Node(name, i, y) }}
}

// LabelsOf returns the labels that an ID's arguments name.
func (c *Chain) LabelsOf(id ws.ID) []int {
	args := id.List()
	labels := make([]int, len(args))
	for k, arg := range args {
		labels[k], _ = c.findLabel(arg)
	}
	return labels
}

func (c *Chain) findLabel(typed string) (int, error) {
	if _, own := c.Labels.Index(typed); !own {
		switch strings.ToLower(typed) {
		case "start":
			return crf.Start, nil
		case "stop":
			return crf.Stop, nil
		}
	}
	return c.Labels.Find(typed)
}

// labelAt reads the label typed for position i, which may be 0 or n+1.
func (c *Chain) labelAt(i int, arg ws.Arg) (int, error) {
	y, err := c.findLabel(arg.Value)
	if err != nil {
		return 0, err
	}
	if (y == crf.Start && i != 0) || (y == crf.Stop && i != c.N+1) {
		return 0, say.Fail("start stands only before position 1, and stop only after position {1}", "start 只在位置 1 之前，stop 只在位置 {1} 之后", say.N(c.N))
	}
	if keyed, ok := keyedPosition(arg); arg.Key != "" && (!ok || keyed != i) {
		return 0, say.Fail("the label here is y{1}, not {2}", "这里的标记应是 y{1}，而不是 {2}", say.S(say.Sub(i)), say.S(say.SubDigits(ws.Plain(arg.Key))))
	}
	return y, nil
}

// The keys that books give a label: with its position, alone, as one of a step's two, and for a whole path.
var (
	placedKey = regexp.MustCompile(`^[yiqsz]?(\d+)$`)
	nodeKey   = regexp.MustCompile(`^([yijlqsz][it]?|label|state|tag)$`)
	stepKeys  = regexp.MustCompile(`^([yiqsz][it]-1,[yiqsz][it]|[yiqsz][it],[yiqsz][it]\+1|y',y|i,j|from,to)$`)
	pathKey   = regexp.MustCompile(`^[yiqsz](\^?\*)?$`)
)

// keyedPosition returns the 2 of an argument y_2=1.
func keyedPosition(arg ws.Arg) (int, bool) {
	if arg.Key == "" {
		return 0, false
	}
	i, err := strconv.Atoi(placedKey.ReplaceAllString(ws.Plain(arg.Key), "$1"))
	return i, err == nil
}

// withoutKeys drops the keys of the first n arguments if together they are usual ones, which say nothing new.
func withoutKeys(args []ws.Arg, n int, usual *regexp.Regexp) []ws.Arg {
	if len(args) < n || args[0].Key == "" {
		return args
	}
	bare, keys := slices.Clone(args), make([]string, n)
	for k := range keys {
		keys[k], bare[k].Key = ws.Plain(args[k].Key), ""
	}
	if usual.MatchString(strings.Join(keys, ",")) {
		return bare
	}
	return args
}

// args returns what was typed in the brackets, less an x that only names the observations.
// The caller checks their number, and reads each with labelAt.
func (c *Chain) args(t ws.Typed, wanted int) []ws.Arg {
	t.Understood(ws.Arguments | ws.Keys)
	if last := len(t.Args) - 1; last >= 0 && ws.IsObservation(t.Args[last]) {
		if _, isLabel := c.Labels.Index(t.Args[last].Value); !isLabel || len(t.Args) != wanted {
			return t.Args[:last]
		}
	}
	return t.Args
}

// CheckPosition returns an error unless a typed name has a position in first…last.
func CheckPosition(t ws.Typed, first, last int) error {
	switch {
	case t.Pos == ws.NoPos:
		return say.Fail("a position from {1} to {2} must follow the name, as in {3}{2}", "名字后面要跟位置（{1} 到 {2}），如 {3}{2}", say.N(first), say.N(last), say.S(t.Name))
	case t.Pos < first || t.Pos > last || t.End != 0:
		return say.Fail("its position must be from {1} to {2}", "位置必须在 {1} 到 {2} 之间", say.N(first), say.N(last))
	}
	return nil
}

// ResolveNode returns the Resolve of a family with a cell for each label at positions first…last, and one for each whole vector.
func (c *Chain) ResolveNode(name string, first, last int) func(ws.Typed) (ws.ID, error) {
	return func(t ws.Typed) (ws.ID, error) {
		if err := CheckPosition(t, first, last); err != nil {
			return ws.ID{}, err
		}
		switch args := withoutKeys(c.args(t, 1), 1, nodeKey); len(args) {
		case 0:
			return ws.At(name, t.Pos), nil
		case 1:
			y, err := c.labelAt(t.Pos, args[0])
			return c.Node(name, t.Pos, y), err
		}
		return ws.ID{}, say.Fail("it takes one label, as in {1}", "它只带一个标记，如 {1}", say.S(c.Node(name, t.Pos, 0).String()))
	}
}

// ResolveStep returns the Resolve of a family with a cell for each step at positions 1…n+1, and one for each whole matrix.
func (c *Chain) ResolveStep(name string) func(ws.Typed) (ws.ID, error) {
	return func(t ws.Typed) (ws.ID, error) {
		if err := CheckPosition(t, 1, c.N+1); err != nil {
			return ws.ID{}, err
		}
		switch args := withoutKeys(c.args(t, 2), 2, stepKeys); len(args) {
		case 0:
			return ws.At(name, t.Pos), nil
		case 2:
			a, errA := c.labelAt(t.Pos-1, args[0])
			b, errB := c.labelAt(t.Pos, args[1])
			if errA != nil {
				return ws.ID{}, errA
			}
			return c.Step(name, t.Pos, a, b), errB
		}
		return ws.ID{}, say.Fail("it takes two labels, as in {1}", "它要带两个标记，如 {1}", say.S(c.Step(name, t.Pos, 0, c.M-1).String()))
	}
}

// Nodes describes a family with a cell for each label at each position.
type Nodes struct {
	Name, Stem  string
	First, Last int
	Value       func(i, y int) ws.Value // if nil, or where it returns nil, the derivation is evaluated
	Derive      func(i, y int) ws.Expr
	About       func(i, y int) say.Text
	Vector      say.Text // what a whole position's cells are
}

// AddNodes adds such a family, with a cell for each whole vector too.
func (c *Chain) AddNodes(f Nodes) {
	grid := func(id ws.ID) ws.Grid {
		return ws.Grid{Rows: 1, Cols: c.M, Cell: func(_, y int) ws.ID { return c.Node(f.Name, id.Pos, y) }}
	}
	c.Sheet.Families[f.Name] = ws.Untyped{
		Stem:    f.Stem,
		Resolve: c.ResolveNode(f.Name, f.First, f.Last),
		Value: func(id ws.ID) ws.Value {
			if id.Args == "" {
				return grid(id)
			}
			y := c.LabelsOf(id)[0]
			if f.Value != nil {
				if value := f.Value(id.Pos, y); value != nil {
					return value
				}
			}
			return ws.Eval(f.Derive(id.Pos, y), c.Sheet.Value)
		},
		Derive: func(id ws.ID) ws.Expr {
			if id.Args == "" {
				return ws.GridExpr(grid(id))
			}
			return f.Derive(id.Pos, c.LabelsOf(id)[0])
		},
		About: func(id ws.ID) say.Text {
			if id.Args == "" {
				return say.T("{1} at position {2}", "位置 {2} 的{1}", f.Vector, say.N(id.Pos))
			}
			return f.About(id.Pos, c.LabelsOf(id)[0])
		},
	}
}

// Steps describes a family with a cell for each step a → b at each position.
type Steps struct {
	Name   string
	Value  func(i, a, b int) ws.Value
	Derive func(i, a, b int) ws.Expr
	About  func(i, a, b int) say.Text
	Matrix say.Text // what a whole position's cells are
}

// StepFamily returns such a family, with a cell for each whole matrix too.
func (c *Chain) StepFamily(f Steps) ws.Untyped {
	grid := func(id ws.ID) ws.Grid {
		return ws.Grid{Rows: c.M, Cols: c.M, Cell: func(a, b int) ws.ID { return c.Step(f.Name, id.Pos, a, b) }}
	}
	return ws.Untyped{
		Resolve: c.ResolveStep(f.Name),
		Value: func(id ws.ID) ws.Value {
			if pair := c.LabelsOf(id); len(pair) == 2 {
				return f.Value(id.Pos, pair[0], pair[1])
			}
			return grid(id)
		},
		Derive: func(id ws.ID) ws.Expr {
			if pair := c.LabelsOf(id); len(pair) == 2 {
				return f.Derive(id.Pos, pair[0], pair[1])
			}
			return ws.GridExpr(grid(id))
		},
		About: func(id ws.ID) say.Text {
			if pair := c.LabelsOf(id); len(pair) == 2 {
				return f.About(id.Pos, pair[0], pair[1])
			}
			return say.T("{1} at position {2}", "位置 {2} 的{1}", f.Matrix, say.N(id.Pos))
		},
	}
}

// Position says "position 2", with its word if it has one.
func (c *Chain) Position(i int) say.Text {
	if i >= 1 && i <= len(c.Words) {
		return say.T("{1} {2} ({3})", "{1} {2}（{3}）", c.positionNoun(), say.N(i), say.S(c.Words[i-1]))
	}
	return say.T("{1} {2}", "{1} {2}", c.positionNoun(), say.N(i))
}

func (c *Chain) positionNoun() say.Text {
	if c.Timed {
		return say.T("time", "时刻")
	}
	return say.T("position", "位置")
}

// Name returns a label for use in a sentence.
func (c *Chain) Name(y int) say.Text { return say.S(c.Label(y)) }

// Arrow returns a step as 1→2.
func (c *Chain) Arrow(a, b int) string { return c.Label(a) + "→" + c.Label(b) }
